"""Notes the copies that left their feed, and closes them when their time has come."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import Q, QuerySet

from importer.feeds.models import Feed
from importer.listings.models import Copy
from importer.listings.store import queries
from importer.listings.store.lock import announce_changes, listings_lock
from importer.reading.rules import RULE_FIELDS, Rules

BATCH = 2_000
WAIT_AFTER_MASS_VANISHING = timedelta(days=1)

T = TypeVar("T")


def grace_period(*, is_snapshot: bool, missing: int, present_before: int) -> timedelta:
    """How long copies that have just gone missing stay open. In a snapshot, an import must then agree."""
    if not is_snapshot:
        return timedelta(days=settings.FEED_WINDOW_KEEP_DAYS)
    return WAIT_AFTER_MASS_VANISHING if missing > present_before / 2 else timedelta(0)


def note_missing(feed: Feed, keys: Sequence[bytes], grace_until: datetime) -> None:
    for batch in _batches(keys):
        with listings_lock():
            feed.copies.filter(key__in=batch).update(grace_until=grace_until)


def close_still_missing(feed: Feed, now: datetime) -> int:
    """Call when a complete import has confirmed what is missing, and before it notes what newly is."""
    return _close_all(feed.copies.filter(grace_until__lte=now))


def is_waiting_after_mass_vanishing(feed: Feed, now: datetime) -> bool:
    return feed.is_snapshot and feed.copies.filter(is_open=True, grace_until__gt=now).exists()


def close_expired(now: datetime) -> int:
    """Close the copies of window feeds that have expired, or that left long enough ago."""
    ended = Copy.objects.filter(Q(expires_at__lte=now) | Q(grace_until__lte=now), feed__is_snapshot=False)
    feeds = list(Feed.objects.filter(pk__in=ended.filter(is_open=True).values("feed")))
    closed = _close_all(ended)
    for feed in feeds:
        feed.recount()
    return closed


def withdraw(feed: Feed, keys: Sequence[bytes], now: datetime) -> int:
    """Close copies that the rules leave out. Call inside `listings_lock()`."""
    copies = feed.copies.filter(key__in=keys)
    copies.filter(grace_until=None).update(grace_until=now)
    return _close(copies)


def withdraw_missing(feed: Feed, rules: Rules, now: datetime) -> int:
    """Apply the rules to the open copies that are no longer in the feed, by their listings' fields."""
    missing = feed.copies.filter(is_open=True, grace_until__isnull=False).select_related("listing")
    copies = missing.only("feed", "key", *(f"listing__{field}" for field in RULE_FIELDS))
    closed = 0
    for batch in _batches([bytes(copy.key) for copy in copies.iterator() if not rules.allows(copy.listing)]):
        with listings_lock():
            closed += withdraw(feed, batch, now)
    return closed


def _close_all(copies: QuerySet[Copy]) -> int:
    closed = 0
    while copies.filter(is_open=True).exists():
        with listings_lock():
            closed += _close(copies)
    return closed


def _close(copies: QuerySet[Copy]) -> int:
    """Close one batch, and return how many listings that closed."""
    listings = dict(copies.filter(is_open=True).values_list("pk", "listing")[:BATCH])
    if not listings:
        return 0
    Copy.objects.filter(pk__in=listings).update(is_open=False)
    announce_changes()
    return sum(listing.was_active and not listing.is_active for listing in queries.settle(listings.values()))


def _batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    return (values[start : start + BATCH] for start in range(0, len(values), BATCH))
