from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mirror", "0002_mark_changes")]

    operations = [
        migrations.AlterField(
            model_name="progress",
            name="confirmed",
            field=models.BigIntegerField(
                help_text="The version of the last batch that MongoDB stored. Null asks for a full copy.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="progress",
            name="version",
            field=models.BigIntegerField(
                default=0, help_text="The version of the last batch sent. It only grows."
            ),
        ),
    ]
