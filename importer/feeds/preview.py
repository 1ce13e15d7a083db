"""What an import would store, worked out without a database."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Literal

from importer.errors import BadItem, Offer
from importer.fields import ListingFields
from importer.http.limits import Limits
from importer.normalise import normalise, unread_values
from importer.reading.item import Item
from importer.reading.platforms.boards import resolve_board
from importer.reading.source import Reading, Source, open_feed
from importer.reading.text.plain import one_line

Outcome = Literal["kept", "filtered", "duplicate", "failed"]


@dataclass(frozen=True, slots=True)
class Entry:
    """What would become of one item. `fields` is None unless it is kept, or left out by a rule."""

    outcome: Outcome
    source_id: str
    title: str
    fields: ListingFields | None = None
    reason: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Preview:
    format_name: str
    is_snapshot: bool
    complete: bool
    entries: list[Entry]
    # True if the feed has more items than were asked for.
    truncated: bool
    # Sentences that say why the read was incomplete, and which details could not be had.
    notes: tuple[str, ...] = ()
    # The boards that a page with a few jobs of its own links to.
    offers: tuple[Offer, ...] = ()

    @property
    def listings(self) -> list[ListingFields]:
        return [entry.fields for entry in self.entries if entry.fields and entry.outcome == "kept"]

    @property
    def filtered(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome == "filtered"]

    @property
    def failed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome == "failed"]

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(entry.outcome for entry in self.entries)


def preview(source: Source, limits: Limits, limit: int | None = None) -> Preview:
    """Read the first `limit` items of a feed, or all of them. Raises FeedError."""
    wanted = None if limit is None else limit + 1
    with open_feed(as_previewed(source), limits, wanted=wanted) as reading:
        return preview_of(reading, limit)


def preview_of(reading: Reading, limit: int | None) -> Preview:
    entries = judge_items(reading)
    shown = list(islice(entries, limit))
    truncated = next(entries, None) is not None
    # What stopping early leaves unread says nothing about the feed.
    gap = "" if truncated else reading.incomplete_because
    notes, offers = tuple(filter(None, (gap, *reading.notes))), tuple(reading.offers)
    return Preview(reading.format_name, reading.is_snapshot, not gap, shown, truncated, notes, offers)


def as_previewed(source: Source) -> Source:
    """A board's address becomes its feed's, and the validators go, since a 304 has nothing to show."""
    location = source.location if source.is_file else resolve_board(source.location)
    return replace(source, location=location, etag=None, last_modified=None)


def judge_items(reading: Reading) -> Iterator[Entry]:
    now = datetime.now(UTC)
    seen: set[bytes] = set()
    for item in chain.from_iterable(reading.batches(100)):
        if item.key in seen:
            yield _left_out(item, "duplicate", "An earlier item has the same identity.")
            continue
        seen.add(item.key)
        if item.raw.unlisted:
            yield _left_out(item, "filtered", one_line(item.raw.unlisted))
            continue
        try:
            fields = normalise(item, now)
        except BadItem as error:
            yield _left_out(item, "failed", str(error))
            continue
        objection = reading.source.rules.objection(fields)
        outcome: Outcome = "filtered" if objection else "kept"
        yield Entry(outcome, fields.source_id, fields.title, fields, objection, unread_values(item, fields))


def _left_out(item: Item, outcome: Outcome, reason: str) -> Entry:
    return Entry(outcome, item.source_id, item.excerpt().get("title", ""), reason=reason)
