import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("delivery", "0002_targets"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("listing_id", models.TextField(db_collation="C")),
                (
                    "told",
                    models.TextField(
                        blank=True, help_text="The digest of the listing as it was sent. Blank if closed."
                    ),
                ),
                ("identity", models.JSONField(default=dict, help_text="What a closing says of the listing.")),
                (
                    "due",
                    models.SmallIntegerField(
                        choices=[(0, "listing.closed"), (1, "listing.updated"), (2, "listing.created")],
                        null=True,
                    ),
                ),
                ("changed_at", models.DateTimeField(help_text="The timestamp of its latest event.")),
                ("listed_at", models.DateTimeField(help_text="The newest listings go first.")),
                ("sequence", models.BigIntegerField(default=0)),
                ("version", models.TextField(blank=True)),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="delivery.target",
                    ),
                ),
            ],
            options={
                "default_permissions": [],
                "indexes": [
                    models.Index(
                        models.F("target"),
                        models.F("due"),
                        models.OrderBy(models.F("listed_at"), descending=True),
                        models.OrderBy(models.F("listing_id"), descending=True),
                        condition=models.Q(("due__isnull", False)),
                        name="push_entry_due",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("target", "listing_id"), name="push_entry_once")
                ],
            },
        ),
    ]
