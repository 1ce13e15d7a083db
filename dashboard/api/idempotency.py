"""Gives a repeated request the task of the first.

A task's own idempotency key is not enough: a request that joins a running import adds no task to hold it.
"""

import json
from collections.abc import Callable
from hashlib import sha256

from django.db import transaction

from dashboard.api.models import IdempotencyKey
from scheduler.models import Task


def once(scope: list[str], start: Callable[[], str]) -> Task:
    """The task that `start` sent for this scope, now or earlier."""
    digest = sha256(json.dumps(scope).encode()).hexdigest()
    with transaction.atomic():
        key, _ = IdempotencyKey.objects.select_for_update().get_or_create(digest=digest)
        if task := Task.objects.filter(pk__in=[key.task_id]).first():
            return task
        task = Task.objects.get(pk=start())
        key.task_id = task.pk
        key.save()
        return task
