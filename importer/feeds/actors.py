"""The feeds' tasks."""

from datetime import timedelta
from typing import Any

import dramatiq
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from importer.errors import FeedError
from importer.feeds import health, history, uploads
from importer.feeds.importing.closing import close_expired
from importer.feeds.models import Feed, ImportLog, ImportTotal
from importer.feeds.models.imports import COUNTS
from importer.feeds.refresh import refresh
from importer.feeds.removal import remove_with_listings
from importer.http.limits import Limits
from importer.listings import rederivation
from scheduler.control import send_many
from scheduler.errors import Fail
from scheduler.process.logs import log_context
from scheduler.running import report_progress

TIME_LIMIT = Limits.from_settings().import_seconds * 1000


@dramatiq.actor(queue_name="imports", time_limit=TIME_LIMIT)
def import_feed(name: str) -> dict[str, Any] | None:
    feed = Feed.objects.filter(name=name).first()
    if feed is None:
        return None
    with log_context(feed=name):
        try:
            log = refresh(feed)
        except FeedError as error:
            if not error.retryable:
                raise Fail(str(error)) from None
            if error.retry_after:
                raise dramatiq.Retry(str(error), delay=int(error.retry_after * 1000)) from None
            raise
    if not feed.is_sample:
        _remove_sample()
    return {"importLog": log.pk, "status": log.status, **{name: getattr(log, name) for name in COUNTS}}


def import_message(feed: Feed, **options: Any) -> dramatiq.Message[Any]:
    return import_feed.message_with_options(args=(feed.name,), no_overlap_key=feed.task_key, **options)


@dramatiq.actor(queue_name="system", schedule=timedelta(minutes=1))
def import_due_feeds() -> int:
    history.close_abandoned()
    now = timezone.now()
    with transaction.atomic():
        active = Feed.objects.filter(paused=False).select_for_update(skip_locked=True, no_key=True)
        due = list(active.filter(next_import_at__lte=now).order_by("next_import_at"))
        send_many(map(import_message, due))
        # An import moves this on as it ends, but one that kills its worker cannot.
        for feed in due:
            feed.next_import_at = health.next_import(feed.interval, feed.failures, now)
        Feed.objects.bulk_update(due, ["next_import_at"], batch_size=200)
    return len(due)


@dramatiq.actor(schedule=timedelta(minutes=5), time_limit=TIME_LIMIT)
def close_expired_listings() -> int:
    rederivation.derive_due(timezone.now())
    return close_expired(timezone.now())


@dramatiq.actor(queue_name="imports", schedule=timedelta(minutes=1), time_limit=24 * 3_600_000)
def derive_listings() -> int:
    """After an upgrade, bring the stored listings up to today's derivation. It carries on where it stopped."""
    done = 0
    while progress := rederivation.derive_next_batch():
        done = progress.done
        report_progress(done, progress.total, "listings derived again")
    return done


@dramatiq.actor(schedule=timedelta(hours=1))
def prune_import_logs() -> int:
    return history.prune(timezone.now() - timedelta(days=settings.IMPORT_LOG_RETENTION_DAYS))


@dramatiq.actor(schedule=timedelta(hours=6))
def prune_uploads() -> int:
    return uploads.prune()


@dramatiq.actor(queue_name="imports", time_limit=TIME_LIMIT)
def remove_feed(feed_id: int) -> None:
    for feed in Feed.objects.filter(pk=feed_id):
        remove_with_listings(feed)


def _remove_sample() -> None:
    for sample in Feed.objects.filter(is_sample=True):
        remove_with_listings(sample)
        ImportLog.objects.filter(source=sample.name).delete()
        ImportTotal.objects.filter(source=sample.name).delete()
