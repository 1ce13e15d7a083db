"""What an import's result means for its feed: when to try next, and whether to tell the admins."""

import logging
from datetime import datetime, timedelta

from django.conf import settings

from importer.feeds.models import Feed, Problem
from importer.feeds.notices import email_admins
from scheduler.periodic.slots import start_of_minute

logger = logging.getLogger(__name__)

LONGEST_BACKOFF = timedelta(days=1)
BROKEN = (Problem.FAILING, Problem.EMPTY)


def next_import(interval: timedelta, failures: int, now: datetime) -> datetime:
    """The wait doubles from the second failure in a row. Counted from the minute, so it does not drift."""
    backoff = min(interval * 2 ** min(max(failures - 1, 0), 11), LONGEST_BACKOFF)
    return start_of_minute(now) + max(interval, backoff)


def note_success(feed: Feed, now: datetime, problem: str) -> None:
    feed.failures, feed.last_error, feed.last_success_at = 0, "", now
    _save(feed, problem, now, next_import(feed.interval, 0, now))


def note_failure(feed: Feed, now: datetime, error: str, *, is_retry: bool, not_before: datetime) -> None:
    """A task's retries count as one failure, so that an outage of seconds flags nothing."""
    feed.failures = max(feed.failures + (not is_retry), 1)
    feed.last_error = error
    problem = Problem.FAILING if feed.failures >= settings.FEED_FAILURES_TO_FLAG else feed.problem
    _save(feed, problem, now, max(next_import(feed.interval, feed.failures, now), not_before))


def _save(feed: Feed, problem: str, now: datetime, next_import_at: datetime) -> None:
    exists = Feed.objects.filter(pk=feed.pk).update(
        failures=feed.failures,
        last_error=feed.last_error,
        last_success_at=feed.last_success_at,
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
    elif problem == Problem.EMPTY:
        news, detail = "has gone empty", "It answers, but lists nothing."
    else:
        news, detail = "has recovered", "Its last import succeeded."
    subject = f"The feed {feed.name} {news}"
    logger.log(logging.WARNING if problem in BROKEN else logging.INFO, "%s.", subject)
    if settings.ADMINS:
        email_admins.send(subject, f"{feed.name}: {feed.safe_url}\n\n{detail}\n")
