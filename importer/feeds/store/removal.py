"""Removes a feed, and the listings that only it supplied."""

from importer.feeds.models import Copy, Feed
from importer.feeds.store import queries
from importer.feeds.store.lock import announce_changes, writing
from scheduler.running import report_progress

BATCH = 2_000


def remove_with_listings(feed: Feed) -> None:
    """In batches, so that imports go on meanwhile. If it is cut short, the feed stays, paused."""
    row = Feed.objects.filter(pk=feed.pk)
    row.update(paused=True, fingerprint="")
    removed = 0
    while True:
        with writing():
            listings = dict(feed.copies.values_list("pk", "listing")[:BATCH])
            Copy.objects.filter(pk__in=listings).delete()
            queries.settle(listings.values())
            announce_changes()
            if len(listings) < BATCH:
                row.delete()
                return
        removed += BATCH
        report_progress(removed, text="copies removed")
