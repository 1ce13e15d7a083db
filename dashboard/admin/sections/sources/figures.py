"""A feed's state and its number of listings, as the overview and the list of feeds both show them."""

from collections import Counter

from django.db.models import Count, Q

from importer.feeds.models import Feed
from importer.listings.models import Listing


def state_of(feed: Feed) -> str:
    if feed.paused:
        return "paused"
    return feed.problem or ("retrying" if feed.failures else "healthy" if feed.last_success_at else "new")


def kept_from_readers() -> Counter[str]:
    """For each feed, how many of its `open_listings` are hidden or withheld, and so are not active."""
    unseen = Listing.objects.filter(Q(hidden=True) | Q(withheld=True), is_active=True)
    by_feed: Counter[str] = Counter()
    for sources, listings in unseen.values_list("sources").annotate(listings=Count("*")):
        by_feed.update(dict.fromkeys(sources, listings))
    return by_feed


def active_listings(feed: Feed, unseen: Counter[str]) -> int:
    """`open_listings` is counted when an import ends, so it can be behind while one runs."""
    return max(0, feed.open_listings - unseen[feed.name])
