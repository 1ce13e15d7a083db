"""Tasks, their attempts, and the groups that wait for them."""

import json
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from dramatiq import Message

from scheduler.store.encoding import decode_message
from scheduler.store.states import UNFINISHED, Outcome, State


class Task(models.Model):
    """One Dramatiq message. Its state changes only through `scheduler.store.queries` and `scheduler.control`."""

    id = models.UUIDField(primary_key=True)
    actor = models.TextField()
    queue = models.TextField()
    # Text, as is the result, because jsonb refuses \u0000.
    encoded_message = models.TextField()
    state = models.TextField(choices=State.choices)
    idempotency_key = models.TextField(null=True, blank=True)
    no_overlap_key = models.TextField(null=True, blank=True)
    schedule = models.TextField(db_default="", blank=True)
    priority = models.IntegerField(db_default=0, help_text="Lower runs first.")
    workflow = models.UUIDField(
        null=True, blank=True, help_text="Shared by the tasks of a pipeline or group."
    )

    created_at = models.DateTimeField(db_default=Now())
    run_at = models.DateTimeField("due at", db_default=Now())
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    attempts = models.IntegerField(db_default=0, help_text="Runs that count towards the retry limit.")
    crashes = models.IntegerField(db_default=0, help_text="Runs whose worker died.")
    worker = models.TextField(db_default="", blank=True)
    token = models.UUIDField(null=True, blank=True, help_text="Only the run that holds it may write.")
    lease_until = models.DateTimeField(null=True, blank=True)
    runs_alone = models.BooleanField(db_default=False)
    # True while the task is claimed but not known to have started, and after its worker died in that state.
    claimed_ahead = models.BooleanField(db_default=False)
    cancel_requested = models.BooleanField(db_default=False)

    progress_done = models.BigIntegerField(null=True, blank=True)
    progress_total = models.BigIntegerField(null=True, blank=True)
    progress_text = models.TextField(db_default="", blank=True)
    encoded_result = models.TextField(null=True, blank=True)
    result_expires_at = models.DateTimeField(null=True, blank=True, help_text="Set by store_results.")
    error = models.TextField(db_default="", blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="task_state_is_known", condition=Q(state__in=State.values)),
            models.CheckConstraint(
                name="task_has_lease_while_processing",
                condition=Q(state=State.PROCESSING, token__isnull=False, lease_until__isnull=False)
                | (~Q(state=State.PROCESSING) & Q(token=None, lease_until=None)),
            ),
            models.UniqueConstraint(
                name="task_idempotency",
                fields=["idempotency_key"],
                condition=Q(idempotency_key__isnull=False),
            ),
            models.UniqueConstraint(
                name="task_no_overlap",
                fields=["no_overlap_key"],
                condition=Q(no_overlap_key__isnull=False, state__in=UNFINISHED),
            ),
        ]
        indexes = [
            models.Index(name="task_ready", fields=["queue", "run_at"], condition=Q(state=State.ENQUEUED)),
            # Claims read these two: the first in general, and the second while a limit applies.
            models.Index(
                name="task_in_order",
                fields=["queue", "priority", "run_at"],
                condition=Q(state=State.ENQUEUED),
            ),
            models.Index(
                name="task_in_order_by_actor",
                fields=["queue", "actor", "priority", "run_at"],
                condition=Q(state=State.ENQUEUED),
            ),
            models.Index(name="task_by_workflow", fields=["workflow"], condition=Q(workflow__isnull=False)),
            models.Index(name="task_by_schedule", fields=["schedule", "run_at"], condition=~Q(schedule="")),
            models.Index(name="task_by_state", fields=["state", "run_at"]),
            models.Index(name="task_by_actor", fields=["actor", "run_at"]),
            # With the queue in it, a list finds the tasks of a quiet queue without reading the table.
            models.Index(name="task_by_time", fields=["run_at", "queue"]),
        ]

    def __str__(self) -> str:
        return f"{self.actor} {str(self.id)[:8]}"

    @cached_property
    def message(self) -> Message[Any]:
        return decode_message(self.encoded_message)

    @property
    def result(self) -> Any:
        return json.loads(self.encoded_result or "null")

    def as_json(self) -> dict[str, Any]:
        return {
            "id": str(self.id),
            "actor": self.actor,
            "queue": self.queue,
            "state": self.state.lower(),
            "args": list(self.message.args),
            "kwargs": self.message.kwargs,
            "priority": self.priority,
            "workflow": self.workflow and str(self.workflow),
            "attempts": self.attempts,
            "crashes": self.crashes,
            "progress": {
                "done": self.progress_done,
                "total": self.progress_total,
                "text": self.progress_text,
            },
            "result": self.result,
            "error": self.error or None,
            "createdAt": self.created_at,
            "runAt": self.run_at,
            "startedAt": self.started_at,
            "finishedAt": self.finished_at,
        }


class Attempt(models.Model):
    """One ended run of a task. A deferral is not kept, since a task may wait thousands of times."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="history")
    worker = models.TextField()
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField()
    outcome = models.TextField(choices=Outcome.choices)
    error = models.TextField(blank=True)
    traceback = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.outcome} on {self.worker}"


class OpenGroup(models.Model):
    """A group whose completion callbacks wait. The row goes when they are sent or cancelled."""

    id = models.UUIDField(primary_key=True)
    remaining = models.IntegerField(help_text="The members that have not succeeded yet.")
