"""Decides which copies share a listing: those of different feeds that have the same match key."""

from collections.abc import Iterable
from datetime import datetime

from importer.listings.derivation import match_key
from importer.listings.store.drafts import CopyDraft, Draft
from importer.normalise import understand


def key_of(copy: CopyDraft, now: datetime) -> bytes | None:
    return match_key(understand(copy.statement, {}, now).fields)


def split(listing: Draft, changed: CopyDraft, key: bytes | None, now: datetime) -> Draft | None:
    """If the changed copy no longer matches the others, part them, and return the new listing.

    The copy that has been supplying the fields, which is the oldest open one, keeps the id and the corrections.
    """
    others = [copy for copy in listing.copies if copy is not changed]
    still_open = next((copy for copy in others if copy.is_open), None)
    if still_open is None or (key is not None and key == key_of(still_open, now)):
        return None
    was_leading = listing.stored["source"] == changed.feed_name
    listing.copies, leaving = ([changed], others) if was_leading else (others, [changed])
    return Draft(leaving, hiding=listing.hiding)


def join(listing: Draft, candidates: Iterable[Draft]) -> Draft:
    """Merge the listing with the first candidate that has none of its feeds, and return the one that remains.

    The one with the oldest copy keeps its id. It stays hidden if either was, and has the corrections of both.
    """
    feeds = {copy.feed_id for copy in listing.copies}
    for other in candidates:
        if other.copies and feeds.isdisjoint(copy.feed_id for copy in other.copies):
            kept, merged = sorted((other, listing), key=_seniority)
            kept.copies, merged.copies = kept.copies + merged.copies, []
            kept.corrections = merged.corrections | kept.corrections
            kept.hiding = kept.hiding if kept.hiding["hidden"] else merged.hiding
            return kept
    return listing


def _seniority(listing: Draft) -> tuple[bool, bool, float]:
    """An id that readers know comes before a new one, and an open listing's before a closed one's."""
    is_closed = not listing.stored.get("is_active")
    return not listing.stored, is_closed, min(copy.age_rank for copy in listing.copies)
