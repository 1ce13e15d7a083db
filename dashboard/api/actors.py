"""The API's housekeeping."""

from datetime import timedelta

import dramatiq
from django.db.models import Exists, OuterRef

from dashboard.api.models import IdempotencyKey
from scheduler.models import Task


@dramatiq.actor(schedule=timedelta(days=1))
def prune_idempotency_keys() -> int:
    """A key lasts as long as its task."""
    return IdempotencyKey.objects.filter(~Exists(Task.objects.filter(pk=OuterRef("task_id")))).delete()[0]
