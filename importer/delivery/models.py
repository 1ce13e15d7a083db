"""What was sent, how much on each day, and the state of the gate that every request passes."""

import json
import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, When

from importer.ids import ObjectIdField
from scheduler.models import Task
from scheduler.store.states import State


class Status(models.TextChoices):
    PROCESSING = "processing"
    PROCESSED = "processed"
    FAILED = "failed"


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def current(self, filenames: Iterable[str]) -> "DeliveryQuerySet":
        """One record for each of the names: its latest delivered one, else its newest."""
        delivered_first = Case(When(status=Status.PROCESSED, then=0), default=1)
        return (
            self.filter(filename__in=list(filenames))
            .order_by("filename", delivered_first, "-started_at", "-id")
            .distinct("filename")
        )

    def unfiled(self) -> "DeliveryQuerySet":
        """Those whose file is still in the pending folder: they are under way, or await their move."""
        return self.filter(stored_as=None)

    def with_liveness(self) -> Any:
        """`is_live` says that a running task is sending the file."""
        sender = Task.objects.filter(state=State.PROCESSING, token=OuterRef("token"))
        return self.annotate(is_live=Exists(sender))


class Delivery(models.Model):
    """The tracking record of one file. It is `processing` from its first request to its last."""

    id = ObjectIdField()
    filename = models.TextField(db_index=True)
    status = models.TextField(choices=Status.choices, default=Status.PROCESSING)
    # Text, as is the answer, because jsonb refuses \u0000 and reorders keys.
    payload = models.TextField(blank=True)
    digest = models.TextField(blank=True, help_text="Equal for files that hold the same JSON.")
    stored_as = models.TextField(
        null=True, blank=True, help_text="Its name in the processed or failed folder."
    )

    started_at = models.DateTimeField(db_index=True)
    processed_at = models.DateTimeField(null=True, blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)
    retry_at = models.DateTimeField(null=True, blank=True)

    attempts = models.IntegerField(default=0, help_text="Requests that may have reached the API.")
    strikes = models.IntegerField(default=0, help_text="Failed attempts that count towards the retry limit.")
    token = models.UUIDField(null=True, blank=True, help_text="That of the run which is sending it.")
    response_status = models.IntegerField("HTTP status", null=True, blank=True)
    response_body = models.TextField("answer", blank=True)
    error_message = models.TextField(blank=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.CheckConstraint(name="delivery_status_is_known", condition=Q(status__in=Status.values)),
            models.UniqueConstraint(
                name="delivery_one_claim_a_name", fields=["filename"], condition=Q(stored_as=None)
            ),
        ]
        indexes = [models.Index(F("status"), F("started_at"), name="delivery_by_status")]

    def __str__(self) -> str:
        return self.filename

    def succeed(self, now: datetime) -> None:
        self.status, self.processed_at, self.retry_at, self.error_message = Status.PROCESSED, now, None, ""

    def fail(self, reason: str, now: datetime) -> None:
        self.status, self.failed_at, self.retry_at, self.error_message = Status.FAILED, now, None, reason

    def as_json(self) -> dict[str, Any]:
        return {
            "_id": self.id,
            "filename": self.filename,
            "status": self.status,
            "file_data": _parsed_or_text(self.payload),
            "started_at": self.started_at,
            "processed_at": self.processed_at,
            "failed_at": self.failed_at,
            "attempts": self.attempts,
            "api_response": _parsed_or_text(self.response_body),
            "error_message": self.error_message or None,
        }


class Day(models.Model):
    """One day's use of the quota."""

    date = models.DateField(primary_key=True)
    quota = models.IntegerField(null=True, blank=True)
    sent = models.IntegerField(default=0, help_text="Requests that may have reached the API.")
    counts = models.BooleanField(
        default=False, help_text="The API took or judged a file, so the ramp advances."
    )

    def __str__(self) -> str:
        return str(self.date)


class Gate(models.Model):
    """The one row that is locked for every decision. It holds what outlasts a day."""

    id = models.BooleanField(primary_key=True, default=True)
    paused = models.BooleanField(default=False)
    ramp_start = models.DateField(null=True, help_text="Earlier days do not count towards the ramp.")
    folder_problem = models.TextField(blank=True)

    ready_since = models.DateTimeField(null=True, help_text="When files began to wait.")
    last_sent_at = models.DateTimeField(null=True)
    luck = models.FloatField(default=0.5, help_text="Picks the next request's jitter.")

    answered_at = models.DateTimeField(null=True, help_text="When the API last took or judged a file.")
    stumbled = models.BooleanField(default=False, help_text="The last request arrived, and settled nothing.")
    streak = models.JSONField(default=list, help_text="The files that have met passing trouble in a row.")
    quiet_until = models.DateTimeField(null=True, help_text="As the API asked with Retry-After.")
    blockage = models.TextField(blank=True, help_text="Why only probes are sent.")
    needs_person = models.BooleanField(default=False)
    probes = models.IntegerField(default=0)
    probe_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_gate", condition=Q(id=True))]


def _parsed_or_text(text: str) -> Any:
    """Numbers that a float cannot hold stay text, so that the result can be written as JSON again."""
    try:
        return json.loads(
            text, parse_constant=str, parse_float=lambda n: f if math.isfinite(f := float(n)) else n
        )
    except (RecursionError, ValueError):
        return text or None
