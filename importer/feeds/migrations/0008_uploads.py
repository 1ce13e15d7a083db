import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("feeds", "0007_keys_for_groups_and_closings")]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("digest", models.TextField(primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("stored_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
            options={"default_permissions": ()},
        ),
    ]
