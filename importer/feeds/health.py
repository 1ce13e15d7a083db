"""What an import's result means for its feed: when to try next, when to give up its listings, and whom to tell."""

import logging
from datetime import datetime, timedelta

from django.conf import settings

from importer.feeds.models import Feed, Problem
from importer.feeds.notices import email_admins
from scheduler.periodic.slots import start_of_minute

logger = logging.getLogger(__name__)

LONGEST_BACKOFF = timedelta(days=1)
BROKEN = (Problem.FAILING, Problem.EMPTY, Problem.GONE)


def next_import(interval: timedelta, failures: int, now: datetime) -> datetime:
    """The wait doubles from the second failure in a row. Counted from the minute, so it does not drift."""
    backoff = min(interval * 2 ** min(max(failures - 1, 0), 11), LONGEST_BACKOFF)
    return start_of_minute(now) + max(interval, backoff)


def note_success(feed: Feed, now: datetime, problem: str) -> None:
    feed.failures, feed.last_error, feed.last_success_at = 0, "", now
    feed.failing_since = feed.closes_at = None
    _save(feed, problem, now, next_import(feed.interval, 0, now))


def note_failure(
    feed: Feed, now: datetime, error: str, *, is_retry: bool, not_before: datetime, status: int | None = None
) -> None:
    """A task's retries count as one failure, so that an outage of seconds flags nothing."""
    feed.failures = max(feed.failures + (not is_retry), 1)
    feed.last_error = error
    feed.failing_since = feed.failing_since or now
    feed.closes_at = _closing_time(feed.failing_since, feed.closes_at, status, now)
    problem = Problem.FAILING if feed.failures >= settings.FEED_FAILURES_TO_FLAG else feed.problem
    next_import_at = next_import(feed.interval, feed.failures, now)
    if feed.closes_at > now:
        next_import_at = min(next_import_at, feed.closes_at)  # Only an import that fails then closes them.
    elif status in (404, 410):
        problem = Problem.GONE
    _save(feed, problem, now, max(next_import_at, not_before))


def _closing_time(
    failing_since: datetime, earlier: datetime | None, status: int | None, now: datetime
) -> datetime:
    """When the listings close if the feed keeps answering as it just did."""
    latest = failing_since + timedelta(days=settings.FEED_FAILING_KEEP_DAYS)
    if status not in (404, 410):
        return latest
    days = settings.FEED_GONE_KEEP_DAYS if status == 410 else settings.FEED_NOT_FOUND_KEEP_DAYS
    return min(earlier or latest, now + timedelta(days=days))


def _save(feed: Feed, problem: str, now: datetime, next_import_at: datetime) -> None:
    exists = Feed.objects.filter(pk=feed.pk).update(
        failures=feed.failures,
        last_error=feed.last_error,
        last_success_at=feed.last_success_at,
        failing_since=feed.failing_since,
        closes_at=feed.closes_at,
        last_import_at=now,
        next_import_at=next_import_at,
        problem=problem,
    )
    if exists and (problem in BROKEN) != (feed.problem in BROKEN):
        _tell_admins(feed, problem)
    feed.problem = problem


def _tell_admins(feed: Feed, problem: str) -> None:
    if problem == Problem.FAILING:
        news = "keeps failing"
        detail = f"Its last {feed.failures} imports failed, and Jobmill keeps trying.\n\n{feed.last_error}"
    elif problem == Problem.GONE:
        news, detail = (
            "no longer exists",
            f"Its listings are closed, and reopen if it returns.\n\n{feed.last_error}",
        )
    elif problem == Problem.EMPTY:
        news, detail = "has gone empty", "It answers, but lists nothing."
    else:
        news, detail = "has recovered", "Its last import succeeded."
    subject = f"The feed {feed.name} {news}"
    logger.log(logging.WARNING if problem in BROKEN else logging.INFO, "%s.", subject)
    if settings.ADMINS:
        email_admins.send(subject, f"{feed.name}: {feed.safe_url}\n\n{detail}\n")
