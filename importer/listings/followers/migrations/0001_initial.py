from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Position",
            fields=[
                (
                    "name",
                    models.TextField(help_text="The follower's name.", primary_key=True, serialize=False),
                ),
                (
                    "cursor",
                    models.BigIntegerField(
                        default=0, help_text="The sequence number of the last change handled."
                    ),
                ),
            ],
            options={"default_permissions": []},
        ),
    ]
