"""What an operator should know about each feed, for the dashboard and `status`."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Q

from importer.feeds.models import Feed, ImportLog, Problem

# Nothing closes a paused snapshot's listings, so after this long they are pointed out.
LONGEST_QUIET_PAUSE = timedelta(days=7)
_CAUSES: dict[str, str] = {
    Problem.EMPTY: "It answers, but lists nothing.",
    Problem.SHRUNK: "They close if they are still missing after a day.",
    Problem.UNFILLED: "It answers, but lists nothing. Some platforms answer so to a mistyped name.",
}


class FeedWarning(NamedTuple):
    feed: Feed
    title: str
    cause: str


def feed_warnings(now: datetime) -> list[FeedWarning]:
    # A feed that somebody paused is left in peace, but not one that is only ever imported by command.
    is_in_use = Q(paused=False) | Q(paused_at=None) | Q(paused_at__lte=F("last_import_at"))
    troubled = is_in_use & (~Q(problem="") | Q(failures__gt=0))
    forgotten = Q(
        paused=True, is_sample=False, open_listings__gt=0, last_success_at__lt=now - LONGEST_QUIET_PAUSE
    )
    return [FeedWarning(feed, *_described(feed, now)) for feed in Feed.objects.filter(troubled | forgotten)]


def _described(feed: Feed, now: datetime) -> tuple[str, str]:
    if feed.paused and feed.last_success_at and not (feed.failures or feed.problem):
        days = (now - feed.last_success_at).days
        return "Is paused with open listings", f"It was last read {days} days ago. Resume it, or remove it."
    if feed.failures:
        title = (
            feed.get_problem_display() if feed.problem in (Problem.FAILING, Problem.GONE) else "Has failed"
        )
        if not feed.closes_at or not feed.open_listings or feed.closes_at <= now:
            return title, feed.last_error
        return title, f"{feed.last_error} If that lasts, its listings close on {feed.closes_at:%Y-%m-%d}."
    if feed.problem == Problem.INCOMPLETE:
        logs = ImportLog.objects.filter(source=feed.name).exclude(warning="").order_by("-timestamp")
        reason = logs.values_list("warning", flat=True).first() or ""
        return (
            feed.get_problem_display(),
            f"{reason} Until it is, no listing closes by going missing.".strip(),
        )
    return feed.get_problem_display(), _CAUSES.get(feed.problem, "")
