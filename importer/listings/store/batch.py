"""Stores one batch of new and changed items."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from operator import attrgetter
from typing import Any, Self

import orjson

from importer.fields import WIRE_NAMES, ListingFields
from importer.ids import new_id
from importer.listings.store import queries
from importer.listings.store.lock import announce_changes
from importer.reading.item import Item
from importer.reading.text.links import canonical_link

_values_of = attrgetter(*WIRE_NAMES)


@dataclass(slots=True)
class Entry:
    """The rows of one item, made before the lock is taken."""

    listing: dict[str, Any]
    copy: dict[str, Any]

    @classmethod
    def of(cls, item: Item, fields: ListingFields, *, is_snapshot: bool, now: datetime) -> Self:
        values = _values_of(fields)
        expires_at = None if is_snapshot else fields.expires_at
        is_open = expires_at is None or expires_at > now
        listing = dict(
            zip(WIRE_NAMES, values, strict=True),
            is_active=is_open,
            content_hash=_hash(*values),
            match_key=_match_key(fields),
        )
        return cls(
            listing, {"key": item.key, "digest": item.digest, "is_open": is_open, "expires_at": expires_at}
        )

    def point_to(self, listing_id: str) -> None:
        self.listing["id"] = self.copy["listing_id"] = listing_id


def store_entries(feed: Any, entries: list[Entry]) -> Counter[str]:
    """Call inside `listings_lock()`. Counts each entry as new, updated, unchanged or duplicate."""
    if not entries:
        return Counter()
    known, joining, new = _find_listings(feed, entries)
    counts = Counter(new=len(new), duplicate=len(joining))
    if new:
        queries.insert_listings(feed.name, [entry.listing for entry in new])
    queries.save_copies(feed.pk, [entry.copy for entry in entries])
    if stored := [entry.listing for entry in known + joining]:
        # Ownership first, because only the owner's fields are written.
        settled = queries.settle([listing["id"] for listing in stored], just_read=feed.name)
        changed = queries.update_listings(feed.name, stored)
        changed |= {listing.id for listing in settled if listing.is_active != listing.was_active}
        counts.update("updated" if entry.listing["id"] in changed else "unchanged" for entry in known)
        counts["closed"] = sum(listing.was_active and not listing.is_active for listing in settled)
    announce_changes()
    return counts


def _find_listings(feed: Any, entries: list[Entry]) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """Point each entry to its own listing, else to another feed's that matches, else to a new one."""
    own = queries.listings_by_key(feed.pk, [entry.copy["key"] for entry in entries])
    match_keys = {entry.listing["match_key"] for entry in entries if entry.copy["key"] not in own} - {None}
    matches: defaultdict[bytes, list[str]] = defaultdict(list)
    for match_key, listing_id in queries.listings_to_join(feed.pk, match_keys) if match_keys else ():
        matches[match_key].append(listing_id)

    known, joining, new = [], [], []
    for entry in entries:
        if entry.copy["key"] in own:
            entry.point_to(own[entry.copy["key"]])
            known.append(entry)
        elif candidates := matches.get(entry.listing["match_key"]):
            entry.point_to(candidates.pop())  # Taken, since two keys of one feed are never merged.
            joining.append(entry)
        else:
            entry.point_to(new_id())
            new.append(entry)
    return known, joining, new


def _match_key(fields: ListingFields) -> bytes | None:
    if not fields.link:
        return None
    return _hash(canonical_link(fields.link), fields.title.casefold(), (fields.location or "").casefold())


def _hash(*parts: object) -> bytes:
    return sha256(orjson.dumps(parts, default=str)).digest()[:16]
