"""What can be done to feeds, one or many at a time."""

from django.db.models import Q, QuerySet

from dashboard.admin.shared.actions import action
from dashboard.admin.shared.reporting import Result, tally
from importer.feeds import operations
from importer.feeds.models import Feed


@action(Feed, "Import now", "sync", "feeds.run_feed")
def import_now(feeds: QuerySet[Feed]) -> Result:
    started = [operations.import_now(feed) for feed in feeds]
    return tally("Started", len(started), "import", "That feed has been removed.")


@action(
    Feed,
    "Pause",
    "pause",
    "feeds.run_feed",
    offered_for=lambda feed: not feed.paused,
    applies_to=Q(paused=False),
)
def pause_feeds(feeds: QuerySet[Feed]) -> Result:
    return tally("Paused", operations.pause(feeds), "feed", "Nothing changed: they were paused already.")


@action(
    Feed,
    "Resume",
    "play_arrow",
    "feeds.run_feed",
    offered_for=lambda feed: feed.paused and not feed.is_sample,
    applies_to=Q(paused=True, is_sample=False),
)
def resume_feeds(feeds: QuerySet[Feed]) -> Result:
    resumed = operations.resume(feeds.filter(is_sample=False))
    return tally("Resumed", resumed, "feed", "Nothing changed: none of them was paused.")


@action(
    Feed,
    "Remove",
    "delete",
    "feeds.delete_feed",
    question="Remove {}? The listings that no other feed supplies are removed too, with their corrections.",
)
def remove_feeds(feeds: QuerySet[Feed]) -> Result:
    for feed in feeds:
        operations.remove(feed, in_background=True)
    return tally("A worker is removing", len(feeds), "feed", "That feed has been removed.")
