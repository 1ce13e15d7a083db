import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Progress",
            fields=[
                (
                    "collection",
                    models.TextField(
                        choices=[
                            ("jobs", "Listings"),
                            ("importlogs", "Import Logs"),
                            ("crawler_scheduler_tracking", "Deliveries"),
                        ],
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "cursor",
                    models.BigIntegerField(default=0, help_text="In the listings' sequence of changes."),
                ),
                (
                    "version",
                    models.BigIntegerField(
                        default=0, help_text="That of the last batch tried. It only grows."
                    ),
                ),
                (
                    "confirmed",
                    models.BigIntegerField(
                        help_text="That of the last one taken. Null to start over.", null=True
                    ),
                ),
                (
                    "stale_below",
                    models.BigIntegerField(
                        help_text="The first version of an unfinished full copy.", null=True
                    ),
                ),
                ("started_at", models.DateTimeField(help_text="When the last full copy began.", null=True)),
                ("reached_at", models.DateTimeField(help_text="When MongoDB last answered.", null=True)),
                ("error", models.TextField()),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "collection",
                    models.TextField(
                        choices=[
                            ("jobs", "Listings"),
                            ("importlogs", "Import Logs"),
                            ("crawler_scheduler_tracking", "Deliveries"),
                        ]
                    ),
                ),
                ("key", models.TextField()),
                ("marked_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
            ],
            options={
                "default_permissions": [],
                "indexes": [models.Index(fields=["collection", "id"], name="mark_in_order")],
            },
        ),
        migrations.CreateModel(
            name="Rejection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "collection",
                    models.TextField(
                        choices=[
                            ("jobs", "Listings"),
                            ("importlogs", "Import Logs"),
                            ("crawler_scheduler_tracking", "Deliveries"),
                        ]
                    ),
                ),
                ("key", models.TextField()),
                ("reason", models.TextField()),
                (
                    "rejected_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now(), db_index=True),
                ),
            ],
            options={
                "default_permissions": [],
                "constraints": [models.UniqueConstraint(fields=("collection", "key"), name="rejection_once")],
            },
        ),
    ]
