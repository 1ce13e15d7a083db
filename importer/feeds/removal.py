"""Removes a feed, and the listings that only it supplied."""

from importer.feeds.models import Feed
from importer.listings.models import Copy
from importer.listings.store import queries
from importer.listings.store.lock import announce_changes, listings_lock
from scheduler.running import report_progress

BATCH = 2_000


def remove_with_listings(feed: Feed) -> None:
    """In batches, so that imports go on meanwhile. If it is cut short, the feed stays, paused."""
    row = Feed.objects.filter(pk=feed.pk)
    row.update(paused=True, fingerprint="")
    removed = 0
    while True:
        with listings_lock():
            listings = dict(feed.copies.values_list("pk", "listing")[:BATCH])
            Copy.objects.filter(pk__in=listings).delete()
            queries.settle(listings.values())
            announce_changes()
            if len(listings) < BATCH:
                row.delete()
                return
        removed += BATCH
        report_progress(removed, text="copies removed")
