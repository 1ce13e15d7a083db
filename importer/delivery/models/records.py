"""The record of each file or event, and of each attempt to send it."""

import json
import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, When

from importer.delivery.models.targets import DEFAULT
from importer.ids import ObjectIdField
from scheduler.models import Task
from scheduler.store.states import State

# During a long outage one file can be the probe for days, so its history has a bound.
MOST_ATTEMPTS_KEPT = 100
LONGEST_KEPT_ANSWER = 65_536


class Status(models.TextChoices):
    PROCESSING = "processing"
    PROCESSED = "processed"
    FAILED = "failed"


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def of(self, target: str) -> "DeliveryQuerySet":
        return self.filter(target=target)

    def current(self, filenames: Iterable[str], target: str = DEFAULT) -> "DeliveryQuerySet":
        """One record for each of the names: its latest delivered one, else its newest."""
        delivered_first = Case(When(status=Status.PROCESSED, then=0), default=1)
        return (
            self.filter(target=target, filename__in=list(filenames))
            .order_by("filename", delivered_first, "-started_at", "-id")
            .distinct("filename")
        )

    def unfiled(self) -> "DeliveryQuerySet":
        """The records that are under way, and those whose file has yet to leave the pending folder."""
        return self.filter(stored_as=None)

    def with_liveness(self) -> Any:
        """Adds `is_live`, which says that a running task is making the request."""
        sender = Task.objects.filter(state=State.PROCESSING, token=OuterRef("token"))
        return self.annotate(is_live=Exists(sender))

    def reopen(self, retry_at: datetime | None = None) -> int:
        """Give failed records a fresh set of attempts. Their answers stay."""
        return self.filter(status=Status.FAILED).update(
            status=Status.PROCESSING,
            stored_as=None,
            failed_at=None,
            error_message="",
            strikes=0,
            retry_at=retry_at,
        )


class Delivery(models.Model):
    """The tracking record of one file or event. It is `processing` from its first request to its last."""

    id = ObjectIdField()
    # For an event, this is the id of what the event is about.
    filename = models.TextField(db_index=True)
    status = models.TextField(choices=Status.choices, default=Status.PROCESSING)
    # The payload and the answer are text, because jsonb refuses \u0000 and reorders keys.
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
    token = models.UUIDField(null=True, blank=True, help_text="The fencing token of the task that sends it.")
    response_status = models.IntegerField("HTTP status", null=True, blank=True)
    response_body = models.TextField("answer", blank=True)
    error_message = models.TextField(blank=True)

    target = models.TextField(default=DEFAULT, db_default=DEFAULT)
    event = models.TextField(blank=True, default="", db_default="", help_text="Blank for a file.")
    key = models.TextField(blank=True, default="", db_default="", help_text="Its Idempotency-Key, as sent.")
    answered_at = models.DateTimeField(null=True, blank=True, help_text="When its last attempt ended.")
    maybe_delivered = models.BooleanField(
        default=False, db_default=False, help_text="An attempt ended without a clear refusal."
    )

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.CheckConstraint(name="delivery_status_is_known", condition=Q(status__in=Status.values)),
            models.UniqueConstraint(
                name="delivery_one_claim_a_name", fields=["target", "filename"], condition=Q(stored_as=None)
            ),
        ]
        indexes = [
            models.Index(F("status"), F("started_at"), name="delivery_by_status"),
            models.Index(F("target"), F("status"), F("started_at"), name="delivery_by_target"),
        ]

    def __str__(self) -> str:
        return f"{self.event} {self.filename}" if self.event else self.filename

    @property
    def is_reopened(self) -> bool:
        """Whether its file has come back after a failure, and waits to be read like a new one."""
        return self.status == Status.PROCESSING and self.retry_at is None

    def succeed(self, now: datetime) -> None:
        self.status, self.processed_at, self.retry_at, self.error_message = Status.PROCESSED, now, None, ""

    def fail(self, reason: str, now: datetime) -> None:
        self.status, self.failed_at, self.retry_at, self.error_message = Status.FAILED, now, None, reason

    def add_to_history(self, message: str, at: datetime, status: int | None = None, body: str = "") -> None:
        self.history.create(
            at=at, message=message, response_status=status, response_body=body[:LONGEST_KEPT_ANSWER]
        )
        if self.attempts > MOST_ATTEMPTS_KEPT:
            self.history.filter(pk__in=self.history.order_by("-pk")[MOST_ATTEMPTS_KEPT:]).delete()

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


class Attempt(models.Model):
    """What came of one request, or why none was made."""

    id = models.BigAutoField(primary_key=True)
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="history")
    at = models.DateTimeField()
    message = models.TextField()
    response_status = models.IntegerField("HTTP status", null=True, blank=True)
    response_body = models.TextField("answer", blank=True)

    class Meta:
        default_permissions = []
        ordering = ["pk"]


def _parsed_or_text(text: str) -> Any:
    """Numbers that a float cannot hold stay text, so that the result can be written as JSON again."""
    try:
        return json.loads(
            text, parse_constant=str, parse_float=lambda n: f if math.isfinite(f := float(n)) else n
        )
    except (RecursionError, ValueError):
        return text or None
