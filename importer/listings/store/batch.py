"""Stores one batch of a feed's new and changed items."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, Self

from django.utils import timezone

from importer.fields import ListingFields
from importer.ids import new_id
from importer.listings.derivation import Row, derive
from importer.listings.store import drafts, matching, queries, saving
from importer.listings.store.drafts import CopyDraft, Draft
from importer.normalise.statement import Statement
from importer.reading.item import Item


class Feed(Protocol):
    name: str

    @property
    def pk(self) -> int: ...


@dataclass(slots=True)
class Entry:
    """The rows of an item that stands alone. Most do, so they are made before the lock is taken."""

    listing: Row
    copy: Row

    @classmethod
    def read(cls, item: Item, now: datetime) -> Self:
        """Raises BadItem."""
        return cls._stating(item, Statement.of(item), now)

    @classmethod
    def of(cls, item: Item, fields: ListingFields, *, is_snapshot: bool = False, now: datetime) -> Self:
        """For fields that have been read already. `is_snapshot` is unused."""
        return cls._stating(item, Statement.of_fields(fields), now)

    @classmethod
    def _stating(cls, item: Item, statement: Statement, now: datetime) -> Self:
        listing = derive([CopyDraft(0, "", True, statement)], {}, now)
        expires_at = listing["expires_at"]
        listing["is_active"] = is_open = expires_at is None or expires_at > now
        copy = {
            "key": item.key,
            "digest": item.digest,
            "is_open": is_open,
            "expires_at": expires_at,
            "grace_until": None,
            "said": statement.values,
        }
        return cls(listing, copy)

    @property
    def statement(self) -> Statement:
        return Statement(self.copy["said"], self.listing["description"])

    def point_to(self, listing_id: str) -> None:
        self.listing["id"] = self.copy["listing_id"] = listing_id


def store_entries(feed: Feed, entries: list[Entry]) -> Counter[str]:
    """Call inside `listings_lock()`. Counts each entry as new, updated, unchanged or duplicate."""
    if not entries:
        return Counter()
    own = queries.listings_by_key(feed.pk, [entry.copy["key"] for entry in entries])
    matches = queries.listings_to_join(feed.pk, {entry.listing["match_key"] for entry in entries} - {None})
    matched = {match_key for match_key, _ in matches}
    # A listing that is split by this batch may be joined by another of its entries.
    loaded = drafts.load([*own.values(), *(listing_id for _, listing_id in matches)])
    matched |= {draft.stored["match_key"] for draft in loaded.values() if len(draft.copies) > 1}
    alone: list[Entry] = []
    related: list[Entry] = []
    for entry in entries:
        is_related = entry.copy["key"] in own or entry.listing["match_key"] in matched
        (related if is_related else alone).append(entry)
    counts = _add(feed, alone) if alone else Counter[str]()
    if related:
        counts.update(_Revision(feed, loaded, own, matches).store(related))
    return counts


def _add(feed: Feed, entries: list[Entry]) -> Counter[str]:
    for entry in entries:
        entry.point_to(new_id())
        entry.listing.update(drafts.NOT_HIDDEN, source=feed.name, sources=[feed.name])
        entry.copy["feed_id"] = feed.pk
    queries.add_listings([entry.listing for entry in entries])
    queries.add_copies([entry.copy for entry in entries])
    saving.announce_written([entry.listing["id"] for entry in entries])
    return Counter(new=len(entries), expired=sum(not entry.copy["is_open"] for entry in entries))


class _Revision:
    """Stores the entries that touch stored listings: as their own copies, or by matching another feed's."""

    def __init__(
        self, feed: Feed, loaded: dict[str, Draft], own: dict[bytes, str], matches: list[tuple[bytes, str]]
    ) -> None:
        self.feed, self.loaded, self.own, self.now = feed, loaded, own, timezone.now()
        self.candidates: defaultdict[bytes | None, list[Draft]] = defaultdict(list)
        for match_key, listing_id in reversed(matches):
            self.candidates[match_key].append(loaded[listing_id])

    def store(self, entries: list[Entry]) -> Counter[str]:
        # Every split comes before any join, so that the order of the items does not matter.
        placed = [self._place(entry) for entry in entries]
        joined = [self._join(entry, listing) for entry, listing in zip(entries, placed, strict=True)]
        settled = {listing.id: listing for listing in saving.save(self.loaded.values(), self.now)}
        counts = Counter(
            closed=sum(s.was_active and not s.is_active and bool(s.columns) for s in settled.values())
        )
        for entry, listing in zip(entries, joined, strict=True):
            if (before := self.own.get(entry.copy["key"])) is None:
                is_new = len(listing.copies) == 1
                counts.update(
                    {"new" if is_new else "duplicate": 1, "expired": is_new and not entry.copy["is_open"]}
                )
            else:
                columns = settled[listing.id].columns if listing.id in settled else frozenset()
                counts[
                    "updated" if listing.id != before or columns - {"source", "sources"} else "unchanged"
                ] += 1
        return counts

    def _place(self, entry: Entry) -> Draft:
        """Put the entry's copy in a listing that it matches, or in one of its own."""
        if entry.copy["key"] not in self.own:
            copy = CopyDraft(self.feed.pk, self.feed.name, entry.copy["is_open"], entry.statement)
            copy.changes = entry.copy
            return self._track(Draft([copy]))
        listing = self.loaded[self.own[entry.copy["key"]]]
        copy = listing.copy_in(self.feed.pk)
        copy.is_open, copy.statement = entry.copy["is_open"], entry.statement
        copy.changes = entry.copy | {"closed_at": None, "closed_because": None}
        if parted := matching.split(listing, copy, entry.listing["match_key"], self.now):
            self._track(parted)
            listing, others = (parted, listing) if copy in parted.copies else (listing, parted)
            if key := matching.key_of(next(other for other in others.copies if other.is_open), self.now):
                self.candidates[key].append(others)
        return listing

    def _join(self, entry: Entry, listing: Draft) -> Draft:
        candidates = self.candidates.get(entry.listing["match_key"], [])
        if entry.copy["key"] in self.own:
            # Merging retires an id, which is worth it only when readers would see the job twice.
            candidates = [c for c in candidates if entry.copy["is_open"] and any(k.is_open for k in c.copies)]
        return matching.join(listing, candidates)

    def _track(self, listing: Draft) -> Draft:
        self.loaded[listing.id] = listing
        return listing
