"""Stores one batch of a feed's new and changed items."""

from collections import Counter, defaultdict
from typing import Protocol

from django.utils import timezone

from importer.listings.entries import Entry, PackedEntry
from importer.listings.store import drafts, matching, queries, saving
from importer.listings.store.adding import add_entries
from importer.listings.store.drafts import CopyDraft, Draft


class Feed(Protocol):
    name: str

    @property
    def pk(self) -> int: ...


def store_entries(feed: Feed, entries: list[Entry]) -> Counter[str]:
    """As `store_packed`. Afterwards, each entry points to its listing."""
    counts = store_packed(feed, [entry.packed() for entry in entries])
    listings = queries.listings_by_key(feed.pk, [entry.copy["key"] for entry in entries])
    for entry in entries:
        entry.point_to(listings[entry.copy["key"]])
    return counts


def store_packed(feed: Feed, entries: list[PackedEntry], *, are_new: bool = False) -> Counter[str]:
    """Call inside `listings_lock()`. Counts each entry as new, updated, unchanged or duplicate.

    `are_new` says that the feed has a copy of none of them, which spares looking for those.
    """
    if not entries:
        return Counter()
    own = {} if are_new else queries.listings_by_key(feed.pk, [entry.key for entry in entries])
    matches = queries.listings_to_join(feed.pk, {entry.match_key for entry in entries if entry.match_key})
    matched = {match_key for match_key, _ in matches}
    # A listing that is split by this batch may be joined by another of its entries.
    loaded = drafts.load([*own.values(), *(listing_id for _, listing_id in matches)])
    matched |= {draft.stored["match_key"] for draft in loaded.values() if len(draft.copies) > 1}
    alone: list[PackedEntry] = []
    related: list[PackedEntry] = []
    for entry in entries:
        is_related = entry.key in own or entry.match_key in matched
        (related if is_related else alone).append(entry)
    counts = _add(feed, alone) if alone else Counter[str]()
    if related:
        counts.update(_Revision(feed, loaded, own, matches).store(related))
    return counts


def _add(feed: Feed, entries: list[PackedEntry]) -> Counter[str]:
    saving.announce_written(add_entries(feed.pk, feed.name, entries))
    return Counter(new=len(entries), expired=sum(not entry.is_open for entry in entries))


class _Revision:
    """Stores the entries that touch stored listings: as their own copies, or by matching another feed's."""

    def __init__(
        self, feed: Feed, loaded: dict[str, Draft], own: dict[bytes, str], matches: list[tuple[bytes, str]]
    ) -> None:
        self.feed, self.loaded, self.own, self.now = feed, loaded, own, timezone.now()
        self.candidates: defaultdict[bytes | None, list[Draft]] = defaultdict(list)
        for match_key, listing_id in reversed(matches):
            self.candidates[match_key].append(loaded[listing_id])

    def store(self, entries: list[PackedEntry]) -> Counter[str]:
        # Every split comes before any join, so that the order of the items does not matter.
        placed = [self._place(entry) for entry in entries]
        joined = [self._join(entry, listing) for entry, listing in zip(entries, placed, strict=True)]
        settled = {listing.id: listing for listing in saving.save(self.loaded.values(), self.now)}
        counts = Counter(
            closed=sum(s.was_active and not s.is_active and bool(s.columns) for s in settled.values())
        )
        for entry, listing in zip(entries, joined, strict=True):
            if (before := self.own.get(entry.key)) is None:
                is_new = len(listing.copies) == 1
                counts.update({"new" if is_new else "duplicate": 1, "expired": is_new and not entry.is_open})
            else:
                columns = settled[listing.id].columns if listing.id in settled else frozenset()
                counts[
                    "updated" if listing.id != before or columns - {"source", "sources"} else "unchanged"
                ] += 1
        return counts

    def _place(self, entry: PackedEntry) -> Draft:
        """Put the entry's copy in a listing that it matches, or in one of its own."""
        statement, columns = entry.unpacked_copy()
        if entry.key not in self.own:
            copy = CopyDraft(self.feed.pk, self.feed.name, entry.is_open, statement)
            copy.changes = columns
            return self._track(Draft([copy]))
        listing = self.loaded[self.own[entry.key]]
        copy = listing.copy_in(self.feed.pk)
        copy.is_open, copy.statement = entry.is_open, statement
        copy.changes = columns | {"closed_at": None, "closed_because": None}
        if parted := matching.split(listing, copy, entry.match_key, self.now):
            self._track(parted)
            listing, others = (parted, listing) if copy in parted.copies else (listing, parted)
            if key := matching.key_of(next(other for other in others.copies if other.is_open), self.now):
                self.candidates[key].append(others)
        return listing

    def _join(self, entry: PackedEntry, listing: Draft) -> Draft:
        candidates = self.candidates.get(entry.match_key, [])
        if entry.key in self.own:
            # Merging retires an id, which is worth it only when readers would see the job twice.
            candidates = [c for c in candidates if entry.is_open and any(k.is_open for k in c.copies)]
        return matching.join(listing, candidates)

    def _track(self, listing: Draft) -> Draft:
        self.loaded[listing.id] = listing
        return listing
