"""The sweep keeps tasks moving whatever was lost. Each step is safe to run twice at once."""

import logging
from datetime import timedelta
from typing import Any, cast

import dramatiq
from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from scheduler import endings, hints, queries
from scheduler.logs import log_context
from scheduler.models import Worker
from scheduler.redis_client import client
from scheduler.registry import declared_queues

logger = logging.getLogger(__name__)

BATCH = 5_000
# A worker that dies between taking hints and claiming them loses a few of the oldest.
HEAD_OF_QUEUE = 200


def rescue() -> int:
    """End the runs whose lease expired, as crashes."""
    with transaction.atomic():
        rows = []
        for position, run in enumerate(queries.lock_expired(BATCH)):
            ending = endings.after_crash(run.worker, ran_alone=run.runs_alone, position=position)
            rows.append({"id": run.id, "token": run.token} | vars(ending))
            with log_context(task=str(run.id), actor=run.actor):
                logger.warning("%s The task is now %s.", ending.error, ending.state.label.lower())
        return len(queries.finish(rows)) if rows else 0


def promote() -> None:
    """Make the tasks whose time has come ready."""
    hints.offer(queries.promote(BATCH))


def replenish() -> None:
    """Offer each queue's oldest tasks again: a whole window if Redis runs low, else just the head."""
    for queue, ready in queries.ready_counts().items():
        runs_low = hints.size(queue) < min(ready, settings.TASK_WINDOW // 2)
        hints.publish(queries.oldest_ready(queue, settings.TASK_WINDOW if runs_low else HEAD_OF_QUEUE))


def tidy() -> None:
    queries.merge_totals()
    long_dead = Now() - timedelta(seconds=4 * settings.TASK_LEASE_SECONDS)
    Worker.objects.filter(seen_at__lt=long_dead).delete()
    report_foreign_messages()


def report_foreign_messages() -> None:
    """Take what a stock Dramatiq producer sent off its queue, and say why it will not run."""
    for queue in (name + suffix for name in sorted(declared_queues()) for suffix in ("", ".DQ")):
        key = f"dramatiq:{queue}"
        for stock_id in cast(list[bytes], client().lrange(key, 0, 999)):
            encoded: Any = client().hget(f"{key}.msgs", stock_id)
            logger.error(
                "A message for %s on queue %s has no task in PostgreSQL, so it will not run. It came from a stock "
                "Dramatiq broker. To send it properly, set DJANGO_SETTINGS_MODULE=config.settings and call "
                "django.setup() before importing the actor. The message is kept in the Redis hash %s.",
                _actor_of(encoded),
                queue,
                f"{key}.msgs",
            )
            client().lrem(key, 1, stock_id.decode())


def _actor_of(encoded: bytes) -> str:
    try:
        return dramatiq.Message.decode(encoded).actor_name
    except dramatiq.DecodeError:
        return "an unknown actor"
