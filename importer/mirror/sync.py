"""Copies what is due, a batch at a time.

Each batch is read and written while its collection's row is locked, and gets a higher version than every
earlier one. So a higher version never holds older data. PostgreSQL frees a frozen process's lock only after
the batch's deadline has passed, so that process sends nothing when it wakes.

MongoDB keeps a receipt with the version of the last batch that it stored. If the receipt does not fit what
PostgreSQL has recorded, one of them was dropped, restored or swapped, and everything is copied again.
"""

import logging
import time
from collections.abc import Iterator
from typing import NamedTuple

import pymongo
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from pymongo.errors import PyMongoError

from importer.mirror import backlog
from importer.mirror.connection import connected, failure
from importer.mirror.models import Progress
from importer.mirror.origins import ORIGINS
from importer.mirror.target import Target

logger = logging.getLogger(__name__)


class MirrorError(Exception):
    """MongoDB is unreachable, too slow or refuses to write. What was due stays due."""


class Step(NamedTuple):
    documents: int = 0
    has_more: bool = False
    error: str = ""


def sync() -> Iterator[int]:
    """Yields the size of each batch. Collections take turns, and one that fails holds up no other."""
    Progress.objects.bulk_create([Progress(origin.name) for origin in ORIGINS], ignore_conflicts=True)
    errors = []
    try:
        with connected() as database:
            targets = [Target(database, origin) for origin in ORIGINS]
            while targets:
                steps = [step(target) for target in targets]
                targets = [target for target, last in zip(targets, steps, strict=True) if last.has_more]
                errors += [last.error for last in steps if last.error]
                yield sum(last.documents for last in steps)
    except PyMongoError as error:
        errors = [failure(error)]
        _record_outage(errors[0])
    if errors:
        raise MirrorError(errors[0])


def step(target: Target) -> Step:
    with transaction.atomic():
        progress = _lock(target.origin.name)
        last_tried = progress.version
        try:
            with pymongo.timeout(settings.MONGODB_TIMEOUT_SECONDS):
                receipt = target.receipt()
            if progress.confirmed and receipt and progress.confirmed <= receipt <= last_tried:
                result = _copy_batch(target, progress)
            else:
                result = _start_over(target, progress)
            progress.reached_at = timezone.now()
        except PyMongoError as error:
            result = Step(error=failure(error))
            if not progress.error:
                logger.warning("%s", result.error)
        progress.error = result.error
        progress.save()
    return result


def _record_outage(error: str) -> None:
    """Log it only when it is news. Each row is updated alone, so that no two row locks are held at once."""
    rows = (Progress.objects.filter(pk=origin.name).exclude(error=error) for origin in ORIGINS)
    if sum(row.update(error=error) for row in rows):
        logger.warning("%s", error)


def _lock(collection: str) -> Progress:
    with connection.cursor() as cursor:
        limit = f"{2 * settings.MONGODB_TIMEOUT_SECONDS + 5:.0f}s"
        cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', %s, true)", [limit])
    return Progress.objects.select_for_update().get(pk=collection)


def _next_version(last: int) -> int:
    # A process can die after sending a batch and before recording its version. The clock avoids a reuse.
    return max(last + 1, time.time_ns() // 1000)


def _start_over(target: Target, progress: Progress) -> Step:
    progress.confirmed = None
    with pymongo.timeout(settings.MONGODB_TIMEOUT_SECONDS):
        target.create_indexes()
        progress.version = _next_version(max(progress.version, target.highest_version()))
        target.sign_receipt(progress.version)
    backlog.make_all_due(target.origin, progress)
    progress.confirmed = progress.stale_below = progress.version
    progress.started_at = timezone.now()
    return Step(has_more=True)


def _copy_batch(target: Target, progress: Progress) -> Step:
    with pymongo.timeout(settings.MONGODB_TIMEOUT_SECONDS):
        batch = backlog.next_batch(target.origin, progress)
        rejected = {}
        if batch.wanted:
            progress.version = _next_version(progress.version)
            rejected = target.write(batch.wanted, progress.version)
            target.sign_receipt(progress.version)
            progress.confirmed = progress.version
        backlog.tick_off(batch, progress, rejected)
        # What a finished full copy did not write again is no longer in PostgreSQL.
        if progress.stale_below and not batch.is_full and not target.delete_older(progress.stale_below):
            progress.stale_below = None
    return Step(len(batch.wanted), has_more=batch.is_full or bool(progress.stale_below))
