"""What has happened to listings since a cursor, in the order of commits."""

from dataclasses import dataclass
from operator import attrgetter

from django.db.models import QuerySet

from importer.listings.models import Listing, Tombstone


@dataclass(frozen=True, slots=True)
class Changes:
    """Each listing as it is now, hidden ones included. Go on from `cursor`, even if `entries` is empty."""

    entries: list[Listing | Tombstone]
    cursor: int
    has_more: bool


def changes_after(cursor: int, limit: int, listings: QuerySet[Listing] | None = None) -> Changes:
    """The next changes; the first cursor is 0. Pass `Listing.objects.only(...)` to load fewer fields."""
    tables = (Listing.objects.all() if listings is None else listings, Tombstone.objects.all())
    first, second = (
        table.filter(sequence__gt=cursor).order_by("sequence").values_list("sequence", flat=True)[: limit + 1]
        for table in tables
    )
    # One statement fixes the end. With one a table, a commit between the two would be skipped.
    due = list(first.union(second, all=True).order_by("sequence")[: limit + 1])
    if not due:
        return Changes([], cursor, has_more=False)
    end = due[:limit][-1]
    entries: list[Listing | Tombstone] = []
    for table in tables:
        entries += table.filter(sequence__gt=cursor, sequence__lte=end)
    return Changes(sorted(entries, key=attrgetter("sequence")), end, has_more=len(due) > limit)
