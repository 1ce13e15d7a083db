"""What each target has been told of each listing."""

from django.db import models
from django.db.models import F, Q

from importer.delivery.models import Target

# Stands for a digest after an operator has asked for everything to be sent again.
FORGOTTEN = "forgotten"


class Event(models.IntegerChoices):
    """The values give the order of sending."""

    CLOSED = 0, "listing.closed"
    UPDATED = 1, "listing.updated"
    CREATED = 2, "listing.created"


class Entry(models.Model):
    """The partner holds `told` once the listing's one undelivered record, if it has one, has got through."""

    id = models.BigAutoField(primary_key=True)
    target = models.ForeignKey(Target, models.CASCADE, related_name="+", db_index=False)
    # It is no foreign key, since a removed listing still has to be closed.
    listing_id = models.TextField(db_collation="C")
    told = models.TextField(
        blank=True, help_text="The digest of the listing as it was sent. Blank if closed."
    )
    identity = models.JSONField(default=dict, help_text="What a closing says of the listing.")

    due = models.SmallIntegerField(null=True, choices=Event.choices)
    changed_at = models.DateTimeField(help_text="The timestamp of its latest event.")
    listed_at = models.DateTimeField(help_text="The newest listings go first.")

    # The entry is up to date while the listing and the channel are as these two say.
    sequence = models.BigIntegerField(default=0)
    version = models.TextField(blank=True)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="push_entry_once", fields=["target", "listing_id"])]
        indexes = [
            models.Index(
                F("target"),
                F("due"),
                F("listed_at").desc(),
                F("listing_id").desc(),
                name="push_entry_due",
                condition=Q(due__isnull=False),
            )
        ]
