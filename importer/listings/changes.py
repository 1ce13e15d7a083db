"""What has happened to listings since a cursor, in the order of commits.

Each change gives a listing the next sequence number, and a removed listing leaves a tombstone with one. A
cursor is the sequence number of the last change that a reader has seen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Func, IntegerField, Max, QuerySet, Value
from django.db.models.base import ModelState
from django.utils import timezone

from importer.listings.models import Listing, Tombstone

# PostgreSQL knows this without reading the description itself.
_DESCRIPTION_BYTES = Func(
    "description", template="coalesce(octet_length(%(expressions)s), 0)", output_field=IntegerField()
)


@dataclass(frozen=True, slots=True)
class Changes:
    """Each listing as it is now, hidden ones included. Go on from `cursor`, even if `entries` is empty."""

    entries: list[Listing | Tombstone]
    cursor: int
    has_more: bool

    @property
    def listings(self) -> list[Listing]:
        return [entry for entry in self.entries if isinstance(entry, Listing)]

    @property
    def removed_ids(self) -> list[str]:
        return [entry.pk for entry in self.entries if isinstance(entry, Tombstone)]


@dataclass(frozen=True, slots=True)
class Backlog:
    """The changes after a cursor."""

    due: int = 0
    since: datetime | None = None  # When the first of them was made.
    is_capped: bool = False  # More may be due than were counted.

    @property
    def lag_seconds(self) -> float:
        return max(0, (timezone.now() - self.since).total_seconds()) if self.since else 0

    def summary(self) -> str:
        if not self.due:
            return "up to date"
        return f"{'at least ' if self.is_capped else ''}{self.due:,} due, {self.lag_seconds:,.0f} s behind"

    def as_json(self) -> dict[str, Any]:
        return {"due": self.due, "lagSeconds": round(self.lag_seconds, 1)}


def changes_after(
    cursor: int,
    limit: int,
    listings: QuerySet[Listing] | None = None,
    *,
    most_bytes: int | None = None,
    fields: Sequence[str] | None = None,
) -> Changes:
    """The next changes; the first cursor is 0. With `fields`, a listing's others are loaded only when read.

    With `most_bytes`, the batch ends before its descriptions pass that size, but it has at least one change.
    """
    tables = (Listing.objects.all() if listings is None else listings, Tombstone.objects.all())
    first, second = (
        table.filter(sequence__gt=cursor).order_by("sequence").values_list("sequence", size)[: limit + 1]
        for table, size in zip(tables, (_DESCRIPTION_BYTES, Value(0)), strict=True)
    )
    # One statement finds the end of the batch. With one for each table, a commit between them could be missed.
    due = list(first.union(second, all=True).order_by("sequence")[: limit + 1])
    if not due:
        return Changes([], cursor, has_more=False)
    if most_bytes is not None:
        fitting = sum(total <= most_bytes for total in accumulate(size for _, size in due))
        limit = max(1, min(limit, fitting))
    end, _ = due[:limit][-1]
    changed, removed = (table.filter(sequence__gt=cursor, sequence__lte=end) for table in tables)
    entries = [*(changed if fields is None else _with_only(fields, changed)), *removed]
    return Changes(sorted(entries, key=attrgetter("sequence")), end, has_more=len(due) > limit)


def _with_only(fields: Sequence[str], listings: QuerySet[Any]) -> Iterator[Listing]:
    """The same as `only()` gives, in a quarter of the time. That visits all fifty columns for each row."""
    for row in listings.values("id", "sequence", *fields):
        listing = Listing.__new__(Listing)
        vars(listing).update(row, _state=ModelState())
        listing._state.adding, listing._state.db = False, DEFAULT_DB_ALIAS
        yield listing


def backlog_after(cursor: int, most: int | None = None) -> Backlog:
    """With `most`, counting stops after that many rows of each table, for a caller that must be quick."""
    counts, times = [], []
    for table, changed_at in ((Listing.objects, "updated_at"), (Tombstone.objects, "removed_at")):
        due = table.filter(sequence__gt=cursor).order_by("sequence")
        if since := due.values_list(changed_at, flat=True).first():
            counts.append(due.values("sequence")[:most].count())
            times.append(since)
    return Backlog(sum(counts), min(times, default=None), is_capped=most in counts)


def last_sequence() -> int:
    """The cursor of a reader who has seen every change so far."""
    tables = (Listing.objects, Tombstone.objects)
    return max(int(table.aggregate(last=Max("sequence", default=0))["last"]) for table in tables)
