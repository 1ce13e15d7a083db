"""One import of one feed, from the fetch to the log."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django import db
from django.conf import settings
from django.utils import timezone
from dramatiq.middleware import Shutdown, TimeLimitExceeded

from importer.errors import FeedError
from importer.feeds import health, history
from importer.feeds.fetching import fetch
from importer.feeds.importing import closing
from importer.feeds.importing.intake import Intake
from importer.feeds.models import Feed, ImportLog, Problem
from importer.http.limits import Limits
from importer.http.secrets import find_secrets, mask_secrets
from importer.listings import rederivation
from importer.reading.source import Reading, Source
from importer.reading.text.plain import one_line
from scheduler.control import dismiss
from scheduler.errors import Cancelled, Defer, LeaseLost
from scheduler.locks import limited
from scheduler.models import Task
from scheduler.running import current_run, fenced, report_progress

logger = logging.getLogger(__name__)

INTERRUPTIONS = (Cancelled, KeyboardInterrupt, Shutdown, LeaseLost)


def refresh(feed: Feed) -> ImportLog:
    """Raises Defer while the feed's host is busy or needs a wait. Any other ending leaves an import log."""
    with ExitStack() as place_at_host:
        if not feed.is_file:
            place_at_host.enter_context(limited(urlsplit(feed.url).hostname or "", settings.FEED_HOST_LIMIT))
        report_progress(0, text="Fetching")
        with _logged(feed) as log, fetch(feed, _source(feed)) as reading:
            place_at_host.close()
            now = timezone.now()
            if reading.not_modified:
                _repeat_last_import(feed, log, now)
            else:
                _import_items(feed, reading, log, now)
            # With no worker running, nothing else would do what has fallen due.
            rederivation.derive_due(now)
            log.closed += closing.close_expired(now, feed)
            with fenced():
                _remember(feed, reading)
                health.note_success(feed, now, _problem(feed, log, now))
                feed.recount()
                history.finish(log, timezone.now())
    # Its earlier failures are mended, so their dead letters need nobody's attention.
    dismiss(Task.objects.filter(no_overlap_key=feed.task_key))
    logger.info("Imported: %s.", log.summary())
    return log


def _source(feed: Feed) -> Source:
    """The request is conditional only while the store holds all that the last answer gave."""
    source = feed.as_source()
    if source.fingerprint != feed.fingerprint or not (feed.etag or feed.last_modified):
        return source
    # Fewer copies than were counted mean that the feed's row was loaded or restored without them.
    lacks_copies = feed.copies.filter(is_open=True).count() < feed.open_listings
    if lacks_copies or feed.copies.filter(digest=None, grace_until=None).exists():
        return source
    return replace(source, etag=feed.etag, last_modified=feed.last_modified)


def _repeat_last_import(feed: Feed, log: ImportLog, now: datetime) -> None:
    log.not_modified = True
    log.unchanged = feed.copies.filter(grace_until=None).count()
    log.closed = closing.close_still_missing(feed, now)


def _import_items(feed: Feed, reading: Reading, log: ImportLog, now: datetime) -> None:
    if reading.notes:
        log.notes = " ".join(reading.notes)
        log.save(update_fields=["notes"])
        logger.warning("%s", log.notes)
    was_snapshot, feed.is_snapshot = feed.is_snapshot, reading.is_snapshot
    intake = Intake(feed, reading, log, now)
    intake.run()
    if not log.total_fetched:
        feed.is_snapshot = was_snapshot  # A bare [] does not tell which format it is.
    if log.failed and not intake.read_any:
        raise FeedError(
            f"None of the feed's items could be read. The first: {log.failed_details[0]['reason']}"
        )
    log.warning = reading.incomplete_because
    if reading.complete:
        history.count(log, Counter(closed=_close_missing(feed, intake, now)))
    if feed.rules and reading.source.fingerprint != feed.fingerprint:
        history.count(log, Counter(closed=closing.withdraw_missing(feed, reading.source.rules, now)))


def _close_missing(feed: Feed, intake: Intake, now: datetime) -> int:
    """Call only after a complete read, since only that shows what is missing."""
    missing = intake.missing_keys()
    if feed.has_moved:
        closing.note_missing(feed, missing, now)
        return closing.close_all_missing(feed)
    closed = closing.close_still_missing(feed, now)
    grace = closing.grace_period(
        is_snapshot=feed.is_snapshot, missing=len(missing), present_before=intake.present_before
    )
    closing.note_missing(feed, missing, now + grace)
    return closed


def _remember(feed: Feed, reading: Reading) -> None:
    if reading.not_modified:
        return
    row = Feed.objects.filter(pk=feed.pk)
    row.update(format_name=reading.format_name, is_snapshot=feed.is_snapshot, etag=None, last_modified=None)
    if reading.complete:
        row.update(
            fingerprint=reading.source.fingerprint,
            last_read_url=feed.url,
            etag=reading.etag,
            last_modified=reading.last_modified,
        )


def _problem(feed: Feed, log: ImportLog, now: datetime) -> str:
    if log.warning:
        return Problem.INCOMPLETE
    is_waiting = closing.is_waiting_after_mass_vanishing(feed, now)
    if (log.not_modified and feed.problem not in (*health.BROKEN, Problem.UNFILLED)) or log.total_fetched:
        return Problem.SHRUNK if is_waiting else ""
    if not feed.copies.exists():
        return Problem.UNFILLED
    # A small board that has filled its last opening is empty with good reason.
    return Problem.EMPTY if is_waiting or feed.problem == Problem.EMPTY or not feed.is_snapshot else ""


@contextmanager
def _logged(feed: Feed) -> Iterator[ImportLog]:
    history.close_abandoned()
    log = history.start(feed)
    try:
        yield log
    except Defer:
        # It has stored no listing yet, and the run that does will leave the log.
        log.delete()
        raise
    except BaseException as error:
        # If this cannot be written either, `close_abandoned` finishes the log later.
        with suppress(db.Error, LeaseLost):
            _record_failure(feed, log, error)
        raise


def _record_failure(feed: Feed, log: ImportLog, error: BaseException) -> None:
    now, reason, run = timezone.now(), _reason(feed, error), current_run()
    if not isinstance(error, INTERRUPTIONS):
        asked, status = (error.retry_after, error.status) if isinstance(error, FeedError) else (None, None)
        not_before, is_retry = now + timedelta(seconds=asked or 0), bool(run and run.claim.attempt > 1)
        with fenced():
            health.note_failure(feed, now, reason, is_retry=is_retry, not_before=not_before, status=status)
        # What this attempt read before it failed is still in the feed, so such a feed is not given up.
        if feed.closes_at and feed.closes_at <= now and not log.total_fetched - log.failed:
            log.closed += closing.close_feed(feed, now)
    with fenced():
        feed.recount()
        history.finish(log, now, reason)


def _reason(feed: Feed, error: BaseException) -> str:
    if isinstance(error, FeedError):
        return str(error)
    if isinstance(error, Shutdown):
        return "The worker was stopped. The import will run again."
    if isinstance(error, INTERRUPTIONS):
        return "The import was cancelled."
    if isinstance(error, TimeLimitExceeded):
        return f"The import took longer than {Limits.from_settings().describe('import_seconds')}."
    return one_line(mask_secrets(f"{type(error).__name__}: {error}", find_secrets(feed.url, feed.headers)))
