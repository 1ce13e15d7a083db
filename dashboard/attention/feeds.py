"""Feeds that are in trouble, or that wait to be started."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize

from dashboard.attention.concern import Concern, Kind
from importer.feeds.models import Feed, Problem

MOST_FEEDS_SHOWN = 10


def troubled_feeds(most: int | None) -> Iterator[Concern]:
    """A feed is named from its first failure, the worst first."""
    troubled = Feed.objects.filter(paused=False).exclude(problem="", failures=0).order_by("-failures", "name")
    feeds = list(troubled.values_list("name", "problem", "last_error"))
    for name, problem, last_error in feeds[:most]:
        cause = {
            Problem.EMPTY: "It answers, but lists nothing.",
            Problem.SHRUNK: "They close once its imports have agreed for a day.",
        }.get(problem, last_error)
        trouble = Problem(problem).label.lower() if problem else "failed its last import"
        yield Concern(Kind.FEED, f"The feed {name} {trouble}", cause, f"jobmill feeds run {name}", name)
    if more := len(feeds) - len(feeds[:most]):
        title = f"{more:,} more feed{pluralize(more, ' has,s have')} a problem"
        yield Concern(Kind.MORE_FEEDS, title, "The list of feeds gives each cause.", "jobmill feeds list")


def feeds_not_started() -> Iterator[Concern]:
    real = Feed.objects.filter(is_sample=False)
    if not real.filter(paused=False).exists() and (waiting := real.filter(last_import_at=None).count()):
        title = f"{waiting:,} feed{pluralize(waiting, ' is,s are')} paused"
        cause = "Nothing is fetched from anyone until you say so."
        yield Concern(Kind.FEEDS_NOT_STARTED, title, cause, "jobmill feeds resume --all")
