"""Feeds that are in trouble, or that wait to be started."""

from collections.abc import Iterator
from datetime import datetime

from django.template.defaultfilters import pluralize

from dashboard.attention.concern import Concern, Kind
from importer.feeds.models import Feed
from importer.feeds.operations import not_started
from importer.feeds.warnings import feed_warnings

MOST_FEEDS_SHOWN = 10


def troubled_feeds(now: datetime, most: int | None) -> Iterator[Concern]:
    """A feed is named from its first failure, and those that have failed most come first."""
    warnings = sorted(feed_warnings(now), key=lambda warning: -warning.feed.failures)
    for feed, trouble, cause in warnings[:most]:
        command = f"jobmill feeds {'resume' if feed.paused else 'run'} {feed.name}"
        yield Concern(
            Kind.FEED, f"The feed {feed.name} {trouble.lower()}", cause or feed.last_error, command, feed.name
        )
    if more := len(warnings) - len(warnings[:most]):
        title = f"{more:,} more feed{pluralize(more, ' has,s have')} a problem"
        yield Concern(Kind.MORE_FEEDS, title, "The list of feeds gives each cause.", "jobmill feeds list")


def feeds_not_started() -> Iterator[Concern]:
    """The feeds that an installation comes with, until any feed is running."""
    real = Feed.objects.filter(is_sample=False)
    if real.filter(paused=False).exists() or not (
        names := list(not_started().values_list("name", flat=True))
    ):
        return
    title = f"{len(names):,} feed{pluralize(len(names), ' is,s are')} paused"
    cause = "Nothing is fetched from anyone until you say so."
    which = "--all" if len(names) == real.count() else " ".join(names)
    yield Concern(Kind.FEEDS_NOT_STARTED, title, cause, f"jobmill feeds resume {which}")
