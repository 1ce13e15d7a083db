from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("kind", models.TextField()),
                ("subject", models.TextField(blank=True)),
                ("title", models.TextField()),
                ("seen_since", models.DateTimeField()),
                ("is_posted", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": [],
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="alert_once")],
            },
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                ("id", models.BooleanField(default=True, primary_key=True, serialize=False)),
                ("taken_until", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True, help_text="Why the last post failed, if it did.")),
            ],
            options={
                "default_permissions": [],
                "constraints": [models.CheckConstraint(condition=models.Q(("id", True)), name="one_watch")],
            },
        ),
    ]
