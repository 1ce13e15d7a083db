"""Import logs, from the start of an attempt to their pruning, and the totals kept of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils import timezone

from importer.feeds.models import Feed, ImportLog, ImportStatus, ImportTotal
from importer.feeds.models.imports import COUNTS
from scheduler.models import Task
from scheduler.running import current_run

MOST_FAILURE_DETAILS = 100
PRUNE_BATCH = 2_000
DAYS_OF_DAILY_TOTALS = 90
SUMS = (*COUNTS, "duration", "imports", "failed_imports")


def start(feed: Feed) -> ImportLog:
    run = current_run()
    now = timezone.now()
    return ImportLog.objects.create(
        source=feed.name,
        url=feed.safe_url,
        timestamp=now,
        updated_at=now,
        task_id=run.claim.id if run else None,
        task_token=run.claim.token if run else None,
    )


def count(log: ImportLog, counts: Counter[str], failures: Iterable[Mapping[str, Any]] = ()) -> None:
    """Add to the log in memory."""
    for name, number in counts.items():
        setattr(log, name, getattr(log, name) + number)
    log.failed_details = [*log.failed_details, *failures][:MOST_FAILURE_DETAILS]


def save(log: ImportLog, now: datetime) -> bool:
    """Store the log, unless it has been closed as abandoned."""
    log.updated_at = now
    log.duration = max(0, (now - log.timestamp) // timedelta(milliseconds=1))
    names = (
        *(*COUNTS, "expired", "duration", "failed_details", "updated_at"),
        *("status", "error_message", "warning", "not_modified"),
    )
    running = ImportLog.objects.filter(pk=log.pk, status=ImportStatus.RUNNING)
    return bool(running.update(**{name: getattr(log, name) for name in names}))


def finish(log: ImportLog, now: datetime, error: str | None = None) -> None:
    log.error_message = error
    log.status = (
        ImportStatus.FAILED if error else ImportStatus.PARTIAL if log.failed else ImportStatus.SUCCESS
    )
    with transaction.atomic():
        if save(log, now):
            sums = {name: getattr(log, name) for name in (*COUNTS, "duration")}
            sums |= {"imports": 1, "failed_imports": int(bool(error))}
            _add_to_totals(log.source, timezone.localdate(log.timestamp), sums)


def close_abandoned() -> None:
    """Fail the logs whose run has ended without finishing them."""
    alive = Task.objects.filter(pk=OuterRef("task_id"), token=OuterRef("task_token"))
    for log in ImportLog.objects.filter(~Exists(alive), status=ImportStatus.RUNNING, task_id__isnull=False):
        finish(log, log.updated_at, "The import was cut off: its worker died or lost the database.")


def prune(before: datetime) -> int:
    """Delete old logs, and merge old daily totals. No sum changes."""
    old_logs = ImportLog.objects.filter(timestamp__lt=before).exclude(status=ImportStatus.RUNNING)
    pruned = 0
    while deleted := ImportLog.objects.filter(pk__in=old_logs.values("pk")[:PRUNE_BATCH]).delete()[0]:
        pruned += deleted
    first_kept = timezone.localdate() - timedelta(days=DAYS_OF_DAILY_TOTALS)
    with transaction.atomic():
        old_days = ImportTotal.objects.filter(day__gt=date.min, day__lt=first_kept)
        old_days = ImportTotal.objects.filter(
            pk__in=list(old_days.select_for_update().values_list("pk", flat=True))
        )
        for source, sums in _sums(old_days, "source").items():
            _add_to_totals(source, date.min, sums)
        old_days.delete()
    return pruned


def set_aside(name: str) -> None:
    """Call before a new feed takes a name. The history of a removed feed that had it goes under another."""
    former = f"{name} (removed)"  # No feed can have this name.
    with transaction.atomic():
        ImportLog.objects.filter(source=name).update(source=former)
        totals = ImportTotal.objects.filter(source=name)
        for day, sums in _sums(totals, "day").items():
            _add_to_totals(former, day, sums)
        totals.delete()


def totals_by_source() -> dict[str, dict[str, int]]:
    """The SUMS of every finished import of each source, pruned ones included."""
    return _sums(ImportTotal.objects.all(), "source")


def totals_by_day(since: date) -> dict[date, dict[str, int]]:
    return _sums(ImportTotal.objects.filter(day__gte=since), "day")


def _sums(totals: QuerySet[ImportTotal], by: str) -> dict[Any, dict[str, int]]:
    rows = totals.order_by(by).values_list(by).annotate(*map(Sum, SUMS))
    return {group: dict(zip(SUMS, sums, strict=True)) for group, *sums in rows}


def _add_to_totals(source: str, day: date, sums: Mapping[str, int]) -> None:
    sql = f"""
        INSERT INTO feeds_importtotal AS total (source, day, {", ".join(SUMS)})
        VALUES (%s, %s{", %s" * len(SUMS)})
        ON CONFLICT (source, day) DO UPDATE SET {", ".join(f"{n} = total.{n} + excluded.{n}" for n in SUMS)}"""
    with connection.cursor() as cursor:
        cursor.execute(sql, [source, day, *(sums[name] for name in SUMS)])
