"""Notes the copies that left their feed, and closes them when their time has come."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from importer.feeds.models import Feed
from importer.listings.models import Closing, Copy
from importer.listings.store.drafts import stated_by
from importer.listings.store.lock import listings_lock
from importer.listings.store.saving import settle
from importer.reading.rules import Rules

BATCH = 500
WAIT_AFTER_MASS_VANISHING = timedelta(days=1)
# A small board often loses most of its few listings in a day.
FEWEST_IN_MASS_VANISHING = 10

T = TypeVar("T")


def grace_period(*, is_snapshot: bool, missing: int, present_before: int) -> timedelta:
    """How long copies that have just gone missing stay open. In a snapshot, an import must then agree."""
    if not is_snapshot:
        return timedelta(days=settings.FEED_WINDOW_KEEP_DAYS)
    is_mass_vanishing = missing > present_before / 2 and missing >= FEWEST_IN_MASS_VANISHING
    return WAIT_AFTER_MASS_VANISHING if is_mass_vanishing else timedelta(0)


def note_missing(feed: Feed, keys: Sequence[bytes], grace_until: datetime) -> None:
    for batch in _batches(keys):
        with listings_lock():
            feed.copies.filter(key__in=batch).update(grace_until=grace_until)


def note_present(feed: Feed, keys: Sequence[bytes]) -> None:
    """For missing copies whose items are back but cannot be read. Call inside `listings_lock()`."""
    feed.copies.filter(key__in=keys, is_open=True).update(grace_until=None)


def close_all_missing(feed: Feed) -> int:
    """Close what is missing without waiting for its time, because another address supplied it."""
    return _close_all(feed.copies.filter(grace_until__isnull=False), Closing.MOVED)


def close_feed(feed: Feed, now: datetime) -> int:
    """Close every copy of a feed that is gone. They count as missing, so they reopen if it returns."""
    Feed.objects.filter(pk=feed.pk).update(etag=None, last_modified=None)
    present = feed.copies.filter(is_open=True, grace_until=None).values_list("key", flat=True)
    note_missing(feed, [bytes(key) for key in present], now)
    return _close_all(feed.copies.filter(grace_until__isnull=False), Closing.FEED_GONE)


def close_still_missing(feed: Feed, now: datetime) -> int:
    """Call when a complete import has confirmed what is missing, and before it notes what newly is."""
    return _close_all(feed.copies.filter(grace_until__lte=now), Closing.MISSING)


def is_waiting_after_mass_vanishing(feed: Feed, now: datetime) -> bool:
    return feed.is_snapshot and feed.copies.filter(is_open=True, grace_until__gt=now).exists()


def close_expired(now: datetime, feed: Feed | None = None) -> int:
    """Close the copies that have expired, and those that left a window long enough ago."""
    ended = Copy.objects.filter(Q(expires_at__lte=now) | Q(grace_until__lte=now, feed__is_snapshot=False))
    if feed:
        ended = ended.filter(feed=feed)
    feeds = list(Feed.objects.filter(pk__in=ended.filter(is_open=True).values("feed")))
    if not feeds:
        return 0
    closed = _close_all(ended.filter(expires_at__lte=now), Closing.EXPIRED) + _close_all(
        ended, Closing.MISSING
    )
    for affected in feeds:
        affected.recount()
    return closed


def withdraw(feed: Feed, keys: Sequence[bytes], now: datetime) -> int:
    """Close copies that the rules leave out. Call inside `listings_lock()`."""
    copies = feed.copies.filter(key__in=keys)
    copies.filter(grace_until=None).update(grace_until=now)
    return _close(copies, Closing.LEFT_OUT)


def withdraw_missing(feed: Feed, rules: Rules, now: datetime) -> int:
    """Apply the rules to the open copies that are no longer in the feed, by what they last said."""
    missing = feed.copies.filter(is_open=True, grace_until__isnull=False)
    refused = [key for key, fields in stated_by(missing, feed.pk, now) if not rules.allows(fields)]
    closed = 0
    for batch in _batches(refused):
        with listings_lock():
            closed += withdraw(feed, batch, now)
    return closed


def _close_all(copies: QuerySet[Copy], reason: Closing) -> int:
    closed = 0
    while copies.filter(is_open=True).exists():
        with listings_lock():
            closed += _close(copies, reason)
    return closed


def _close(copies: QuerySet[Copy], reason: Closing) -> int:
    """Close one batch, and return how many listings that closed."""
    listings = dict(copies.filter(is_open=True).values_list("pk", "listing")[:BATCH])
    if not listings:
        return 0
    Copy.objects.filter(pk__in=listings).update(
        is_open=False, closed_at=timezone.now(), closed_because=reason
    )
    return sum(listing.was_active and not listing.is_active for listing in settle(listings.values()))


def _batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    return (values[start : start + BATCH] for start in range(0, len(values), BATCH))
