"""The scheduler's own tasks."""

from datetime import datetime, timedelta
from typing import Any

import dramatiq
from django.conf import settings
from django.utils import timezone

from scheduler.periodic.schedules import create_due_tasks
from scheduler.periodic.slots import start_of_minute
from scheduler.running import report_progress
from scheduler.store import queries

PRUNE_BATCH = 5_000
HOURLY_TIMINGS_KEPT = timedelta(days=8)


@dramatiq.actor(queue_name="system")
def tick(minute: str = "") -> int:
    # A worker whose clock is a little behind the sender's would plan the minute that is just ending.
    now = timezone.now()
    return create_due_tasks(max(now, datetime.fromisoformat(minute)) if minute else now)


def send_tick(now: datetime) -> dramatiq.Message[Any]:
    """However many processes call this, a minute gets one tick."""
    minute = f"{start_of_minute(now):%Y-%m-%dT%H:%MZ}"
    return tick.send_with_options(args=(minute,), idempotency_key=f"tick:{minute}")


@dramatiq.actor(schedule=timedelta(hours=1))
def prune_tasks() -> int:
    """Delete old tasks that succeeded or were cancelled, with their attempts. Dead letters stay."""
    before = timezone.now() - timedelta(days=settings.TASK_RETENTION_DAYS)
    queries.fold_old_timings(timezone.now() - HOURLY_TIMINGS_KEPT)
    pruned = 0
    while deleted := queries.prune(before, PRUNE_BATCH):
        pruned += deleted
        report_progress(pruned, text="tasks pruned")
    return pruned
