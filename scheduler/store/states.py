"""The states of a task, and the ways in which one run of it can end."""

from django.db.models import TextChoices


class State(TextChoices):
    SCHEDULED = "SCHEDULED"
    ENQUEUED = "ENQUEUED"
    PROCESSING = "PROCESSING"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED", "Dead letter"
    CANCELLED = "CANCELLED"


WAITING = (State.SCHEDULED, State.ENQUEUED)
UNFINISHED = (*WAITING, State.PROCESSING)


class Outcome(TextChoices):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CRASHED = "crashed"
    INTERRUPTED = "interrupted"
    CANCELLED = "cancelled"
    DEFERRED = "deferred"
