"""What PostgreSQL knows of the mirror: how far it has got, what is due, and what MongoDB refused."""

from django.db import models
from django.db.models.functions import Now


class Collection(models.TextChoices):
    LISTINGS = "jobs"
    IMPORT_LOGS = "importlogs"
    DELIVERIES = "crawler_scheduler_tracking"


class Progress(models.Model):
    """How far one collection has been copied. A batch is read and written with this row locked."""

    collection = models.TextField(primary_key=True, choices=Collection.choices)
    cursor = models.BigIntegerField(default=0, help_text="In the listings' sequence of changes.")
    version = models.BigIntegerField(
        default=0, help_text="The version of the last batch sent. It only grows."
    )
    confirmed = models.BigIntegerField(
        null=True, help_text="The version of the last batch that MongoDB stored. Null asks for a full copy."
    )
    stale_below = models.BigIntegerField(null=True, help_text="The first version of an unfinished full copy.")
    started_at = models.DateTimeField(null=True, help_text="When the last full copy began.")
    reached_at = models.DateTimeField(null=True, help_text="When MongoDB last answered.")
    error = models.TextField()

    class Meta:
        default_permissions = []


class Mark(models.Model):
    """A document that is due. Triggers append these, so a change never waits for the mirror."""

    collection = models.TextField(choices=Collection.choices)
    key = models.TextField()
    marked_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = []
        indexes = [models.Index(name="mark_in_order", fields=["collection", "id"])]


class Rejection(models.Model):
    """A document that MongoDB refused. It is tried again when it changes, and from time to time."""

    collection = models.TextField(choices=Collection.choices)
    key = models.TextField()
    reason = models.TextField()
    rejected_at = models.DateTimeField(db_default=Now(), db_index=True)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="rejection_once", fields=["collection", "key"])]
