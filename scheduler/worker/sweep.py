"""The sweep keeps tasks moving whatever was lost. Each step is safe to run twice at once."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from scheduler.broker import ready_set
from scheduler.models import Worker
from scheduler.process.logs import log_context
from scheduler.store import outcomes, queries

logger = logging.getLogger(__name__)

BATCH = 5_000
# A worker that dies between taking hints and claiming them loses a few of the oldest.
HEAD_OF_QUEUE = 200


def rescue(only: str | None = None) -> int:
    """End the runs whose lease expired, as crashes. `only` is the id of one task to look at."""
    with transaction.atomic():
        rows = []
        for position, run in enumerate(queries.lock_expired(BATCH, only)):
            # The tasks of one crash are spread over a third of a lease, so that they part company.
            delay = position % 10 * settings.TASK_LEASE_SECONDS / 30
            ending = outcomes.after_crash(run.worker, ran_alone=run.runs_alone, delay=delay)
            rows.append({"id": run.id, "token": run.token} | vars(ending))
            with log_context(task=str(run.id), actor=run.actor):
                logger.warning("%s The task is now %s.", ending.error, ending.state.label.lower())
        return len(queries.finish(rows)) if rows else 0


def promote() -> None:
    """Make the tasks whose time has come ready. `replenish` then tells Redis."""
    queries.promote(BATCH)


def replenish() -> None:
    """Offer each queue's oldest tasks again: a whole window if Redis runs low, else just the head."""
    for queue, ready in queries.ready_counts().items():
        runs_low = ready_set.size(queue) < min(ready, settings.TASK_WINDOW // 2)
        ready_set.publish(queries.oldest_ready(queue, settings.TASK_WINDOW if runs_low else HEAD_OF_QUEUE))


def tidy() -> None:
    queries.merge_totals()
    long_dead = Now() - timedelta(seconds=4 * settings.TASK_LEASE_SECONDS)
    Worker.objects.filter(seen_at__lt=long_dead).delete()
