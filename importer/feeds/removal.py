"""Removes a feed, and the listings that only it supplied."""

from importer.feeds.models import Feed
from importer.listings.models import Copy
from importer.listings.store.lock import listings_lock
from importer.listings.store.saving import settle
from scheduler.running import report_progress

BATCH = 500


def remove_with_listings(feed: Feed) -> None:
    """In batches, so that imports go on meanwhile. If it is cut short, the feed stays, paused."""
    row = Feed.objects.filter(pk=feed.pk)
    row.update(paused=True, fingerprint="")
    removed = 0
    while True:
        with listings_lock():
            listings = dict(feed.copies.values_list("pk", "listing")[:BATCH])
            Copy.objects.filter(pk__in=listings).delete()
            settle(listings.values())
            if len(listings) < BATCH:
                row.delete()
                return
        removed += BATCH
        report_progress(removed, text="copies removed")
