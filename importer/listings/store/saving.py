"""Derives drafts, and writes what differs from the stored rows."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from django.utils import timezone

from importer.errors import BadItem
from importer.listings.derivation import COLUMNS, Row, derive
from importer.listings.store import drafts, queries
from importer.listings.store.drafts import COPY_COLUMNS, CopyDraft, Draft
from importer.listings.store.lock import announce_changes, listings_written

logger = logging.getLogger(__name__)

# No reader sees these, so a change to them alone takes no place in the sequence of changes.
_BOOKKEEPING = {"match_key", "derive_at", "feed_values"}


class Settled(NamedTuple):
    """A listing that was added, changed or removed."""

    id: str
    was_active: bool
    is_active: bool
    columns: frozenset[str] = frozenset()


def settle(listings: Collection[str], just_read: str = "", *, now: datetime | None = None) -> list[Settled]:
    """Bring listings into line with their stored copies. Call inside `listings_lock()`. `just_read` is unused."""
    return save(drafts.load(listings).values(), now or timezone.now())


def save(listings: Iterable[Draft], now: datetime) -> list[Settled]:
    """Call inside `listings_lock()`, in the transaction that loaded the drafts."""
    writes = _Writes()
    for draft in listings:
        if draft.copies:
            writes.keep(draft, _derived(draft, now))
        elif draft.stored:
            writes.remove(draft)
    return writes.send()


def _derived(draft: Draft, now: datetime) -> Row:
    draft.copies.sort(key=attrgetter("age_rank"))
    try:
        row = derive(draft.copies, draft.corrections, now, draft.stored.get("source", ""))
    except BadItem as error:
        # A later version may refuse what an earlier one took. That must not stop the rest of the batch.
        logger.warning("The listing %s keeps its fields, since it cannot be derived: %s", draft.id, error)
        row = {name: draft.stored[name] for name in COLUMNS}
        row["is_active"] = any(copy.is_open for copy in draft.copies)
    return row | draft.hiding | {"id": draft.id}


class _Updates:
    """Rows of one table. They share a few statements, and none writes a description that has not changed."""

    def __init__(self, table: str) -> None:
        self.table = table
        self.rows: defaultdict[tuple[bool, bool], list[Row]] = defaultdict(list)
        self.columns: defaultdict[tuple[bool, bool], set[str]] = defaultdict(set)

    def add(self, row: Row, differing: frozenset[str], *, is_change: bool = False) -> None:
        if differing:
            statement = (is_change, "description" in differing)
            self.rows[statement].append(row)
            self.columns[statement] |= differing

    def send(self) -> None:
        for statement, rows in self.rows.items():
            queries.update(self.table, sorted(self.columns[statement]), rows, is_change=statement[0])


class _Writes:
    def __init__(self) -> None:
        self.new_listings: list[Row] = []
        self.new_copies: list[Row] = []
        self.listings = _Updates("feeds_listing")
        self.copies = _Updates("feeds_copy")
        self.removed: list[str] = []
        self.settled: list[Settled] = []

    def keep(self, draft: Draft, row: Row) -> None:
        differing = _differences(row, draft.stored)
        if not draft.stored:
            self.new_listings.append(row)
        else:
            self.listings.add(row, differing, is_change=bool(differing - _BOOKKEEPING))
        if differing - _BOOKKEEPING:
            self.settled.append(
                Settled(draft.id, bool(draft.stored.get("is_active")), row["is_active"], differing)
            )
        for copy in draft.copies:
            self._keep_copy(copy, row, listing_differs=bool(differing))

    def _keep_copy(self, copy: CopyDraft, listing: Row, *, listing_differs: bool) -> None:
        description = copy.statement.description
        row = copy.stored | copy.changes | {"listing_id": listing["id"], "is_open": copy.is_open}
        # A copy that never kept its text stands on its listing's columns, for as long as those stay.
        if (
            listing_differs
            or copy.changes
            or row["said"] is not None
            or row["listing_id"] != copy.stored["listing_id"]
        ):
            row["said"] = copy.statement.values
            row["description"] = None if description == listing["description"] else description or ""
        if copy.stored:
            self.copies.add(row, _differences({name: row[name] for name in COPY_COLUMNS}, copy.stored))
        else:
            self.new_copies.append(row | {"feed_id": copy.feed_id})

    def remove(self, draft: Draft) -> None:
        self.removed.append(draft.id)
        self.settled.append(Settled(draft.id, draft.stored["is_active"], is_active=False))

    def send(self) -> list[Settled]:
        if self.new_listings:
            queries.add_listings(self.new_listings)
        self.listings.send()
        self.copies.send()
        if self.new_copies:
            queries.add_copies(self.new_copies)
        if self.removed:
            queries.remove_listings(self.removed)
        if self.settled:
            announce_written([listing.id for listing in self.settled if listing.columns])
        return self.settled


def announce_written(ids: list[str]) -> None:
    if ids:
        listings_written.send(sender=None, ids=ids)
    announce_changes()


def _differences(row: Row, stored: Row) -> frozenset[str]:
    return frozenset(name for name, value in row.items() if not stored or value != stored[name])
