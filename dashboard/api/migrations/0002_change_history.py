import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="ChangeHistory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "era",
                    models.IntegerField(
                        default=0, help_text="The era of the cursors that are given out now."
                    ),
                ),
                (
                    "first_era",
                    models.IntegerField(default=0, help_text="The first era since the last restore."),
                ),
                (
                    "pruned_through",
                    models.BigIntegerField(
                        default=0, help_text="The last pruned tombstone's sequence number."
                    ),
                ),
                (
                    "table_id",
                    models.BigIntegerField(
                        help_text="PostgreSQL's id of this table, which a restore changes."
                    ),
                ),
                ("began_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
            options={"default_permissions": []},
        ),
        migrations.CreateModel(
            name="ChangeReader",
            fields=[
                ("caller", models.TextField(primary_key=True, serialize=False)),
                ("sequence", models.BigIntegerField()),
            ],
            options={"default_permissions": []},
        ),
    ]
