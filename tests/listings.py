"""Puts listings in the store without a feed server."""

from dataclasses import replace
from types import SimpleNamespace

from django.utils import timezone

from importer.feeds import operations
from importer.feeds.models import Feed
from importer.fields import ListingFields
from importer.listings.models import Listing
from importer.listings.store.batch import Entry, store_entries
from importer.listings.store.lock import listings_lock


def feed_named(name):
    feed = Feed.objects.filter(name=name).first()
    return feed or operations.add(Feed(name=name, url=f"https://feeds.example/{name}", paused=True))


def store(title, *, feed="board", key=None, **fields):
    """Store or update the listing with this key, which is its title unless one is given."""
    key = key or title
    values = replace(ListingFields(source_id=key, title=title), **fields)
    item = SimpleNamespace(key=key.encode(), digest=b"")
    with listings_lock():
        store_entries(feed_named(feed), [Entry.of(item, values, is_snapshot=False, now=timezone.now())])
    return Listing.objects.get(copies__feed__name=feed, copies__key=item.key)
