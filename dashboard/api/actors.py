"""The API's housekeeping."""

from datetime import timedelta

import dramatiq
from django.db.models import Exists, OuterRef
from django.utils import timezone

from dashboard.api import cursors
from dashboard.api.models import IdempotencyKey
from scheduler.models import Task


@dramatiq.actor(schedule=timedelta(days=1))
def prune_idempotency_keys() -> int:
    """A key lasts as long as its task."""
    return IdempotencyKey.objects.filter(~Exists(Task.objects.filter(pk=OuterRef("task_id")))).delete()[0]


@dramatiq.actor(schedule=timedelta(days=1))
def prune_tombstones() -> None:
    cursors.prune(before=timezone.now() - timedelta(days=cursors.TOMBSTONE_DAYS))
