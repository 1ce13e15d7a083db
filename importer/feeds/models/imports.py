"""The record of each attempt to import a feed, and totals that outlive those records."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from importer.ids import ObjectIdField

# Each item of a feed counts as exactly one of these.
ITEM_OUTCOMES = ("new", "updated", "unchanged", "duplicate", "filtered", "failed")
COUNTS = (*ITEM_OUTCOMES, "closed")


class ImportStatus(models.TextChoices):
    RUNNING = "running"
    SUCCESS = "success"
    PARTIAL = "partial"
    FAILED = "failed"


class Counts(models.Model):
    new = models.BigIntegerField(default=0)
    updated = models.BigIntegerField(default=0)
    unchanged = models.BigIntegerField(default=0)
    duplicate = models.BigIntegerField(default=0)
    filtered = models.BigIntegerField(default=0)
    failed = models.BigIntegerField(default=0)
    closed = models.BigIntegerField(default=0)
    duration = models.BigIntegerField(default=0, help_text="In milliseconds.")

    class Meta:
        abstract = True

    @property
    def total_fetched(self) -> int:
        return sum(getattr(self, outcome) for outcome in ITEM_OUTCOMES)


class ImportLog(Counts):
    """Written only by `importer.feeds.history`. It names its feed and task, and outlives both."""

    id = ObjectIdField()
    source = models.TextField()
    url = models.TextField("URL", help_text="Without its secrets.")
    timestamp = models.DateTimeField(db_default=Now())
    updated_at = models.DateTimeField(db_default=Now())
    status = models.TextField(choices=ImportStatus.choices, default=ImportStatus.RUNNING)
    error_message = models.TextField(null=True, blank=True)
    warning = models.TextField(
        db_default="", default="", blank=True, help_text="Why the read was incomplete."
    )
    notes = models.TextField(
        db_default="", default="", blank=True, help_text="Which jobs' details could not be fetched, and why."
    )
    expired = models.BigIntegerField(
        db_default=0, default=0, help_text="New items that were already past expiry."
    )
    not_modified = models.BooleanField(default=False, help_text="The server answered 304.")
    failed_details = models.JSONField(default=list, blank=True)
    task_id = models.UUIDField(null=True, blank=True)
    task_token = models.UUIDField(null=True, blank=True, help_text="Tells whether its run is still alive.")

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(name="import_by_time", fields=["timestamp", "id"]),
            models.Index(name="import_by_source", fields=["source", "timestamp", "id"]),
            models.Index(name="import_by_status", fields=["status", "timestamp", "id"]),
            models.Index(name="import_by_task", fields=["task_id"], condition=Q(task_id__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"Import of {self.source}"

    def summary(self) -> str:
        counts = [f"{getattr(self, count):,} {count}" for count in COUNTS if getattr(self, count)]
        expired = f" ({self.expired:,} of the new had already expired)" if self.expired else ""
        return f"{', '.join(counts) or 'no items'} in {self.duration / 1000:.1f} s{expired}"

    def as_json(self) -> dict[str, Any]:
        return {
            "_id": self.id,
            "url": self.url,
            "source": self.source,
            "timestamp": self.timestamp,
            "totalFetched": self.total_fetched,
            "totalImported": self.new + self.updated,
            **{f"{count}Jobs": getattr(self, count) for count in COUNTS},
            "failedJobsDetails": self.failed_details,
            "duration": self.duration,
            "status": self.status,
            "errorMessage": self.error_message,
            **({"warning": self.warning} if self.warning else {}),
            **({"notes": self.notes} if self.notes else {}),
            **({"expiredJobs": self.expired} if self.expired else {}),
            "createdAt": self.timestamp,
            "updatedAt": self.updated_at,
        }


class ImportTotal(Counts):
    """The sums of one source's finished imports on one local day. Old days are merged into one row."""

    source = models.TextField()
    day = models.DateField(db_index=True)
    imports = models.BigIntegerField(default=0)
    failed_imports = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="import_total_once_a_day", fields=["source", "day"])]
