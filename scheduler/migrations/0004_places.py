import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scheduler", "0003_workflows_limits_and_timings"),
    ]

    operations = [
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("is_held", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": [],
            },
        ),
    ]
