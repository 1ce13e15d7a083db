"""Listings and their copies in memory, where a batch of them is changed before it is written."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet

from importer.fields import FIELDS_BY_NAME, ListingFields
from importer.ids import new_id
from importer.listings.derivation import COLUMNS, Row
from importer.listings.models import Copy, Listing
from importer.listings.store.lock import listings_lock
from importer.normalise import understand
from importer.normalise.statement import Statement

_BATCH = 500
NOT_HIDDEN: Row = {"hidden": False, "hidden_at": None, "hidden_by": ""}
COPY_COLUMNS = (
    *("listing_id", "key", "digest", "is_open", "expires_at", "grace_until", "said", "description"),
    *("closed_at", "closed_because"),
)


@dataclass(eq=False, slots=True)
class CopyDraft:
    feed_id: int
    feed_name: str
    is_open: bool
    statement: Statement
    # The row as it is stored, which is empty for a new copy, and the values that are to replace its own.
    stored: Row = field(default_factory=dict)
    changes: Row = field(default_factory=dict)

    @property
    def age_rank(self) -> float:
        """Lower for an older copy."""
        rank: float = self.stored.get("id", float("inf"))
        return rank


@dataclass(eq=False, slots=True)
class Draft:
    """A listing. With no copy left, it is removed."""

    copies: list[CopyDraft]
    id: str = field(default_factory=new_id)
    corrections: dict[str, Any] = field(default_factory=dict)
    hiding: Row = field(default_factory=NOT_HIDDEN.copy)
    stored: Row = field(default_factory=dict)  # It is empty for a new listing.

    def copy_in(self, feed_id: int) -> CopyDraft:
        return next(copy for copy in self.copies if copy.feed_id == feed_id)


def load(ids: Collection[str]) -> dict[str, Draft]:
    """Call inside `listings_lock()`. A listing that no longer exists is left out."""
    if not ids:
        return {}
    drafts = {}
    for row in Listing.objects.filter(pk__in=ids).values("id", *NOT_HIDDEN, *COLUMNS):
        corrections = {name: row[name] for name in row["feed_values"]}
        drafts[row["id"]] = Draft(
            [], row["id"], corrections, {name: row[name] for name in NOT_HIDDEN}, stored=row
        )
    copies = Copy.objects.filter(listing_id__in=ids).order_by("listing_id", "id")
    for row in copies.values("id", "feed_id", *COPY_COLUMNS, feed_name=F("feed__name")):
        draft = drafts[row["listing_id"]]
        statement = _statement(row, draft.stored)
        draft.copies.append(
            CopyDraft(row["feed_id"], row["feed_name"], row["is_open"], statement, stored=row)
        )
    return drafts


def stated_by(copies: QuerySet[Copy], feed_id: int, now: datetime) -> Iterator[tuple[bytes, ListingFields]]:
    """The key of each of these copies of one feed, and the fields that it would give by itself."""
    wanted = list(copies.order_by("pk").values_list("listing_id", flat=True))
    for start in range(0, len(wanted), _BATCH):
        with listings_lock():  # Otherwise a listing could change between the two reads of `load`.
            listings = load(wanted[start : start + _BATCH])
        for copy in (
            copy for listing in listings.values() for copy in listing.copies if copy.feed_id == feed_id
        ):
            yield copy.stored["key"], understand(copy.statement, {}, now).fields


def _statement(copy: Row, listing: Row) -> Statement:
    if copy["said"] is None:
        # Until its feed is read again, the best that is known of it is its listing without the corrections.
        from_feed = {name: FIELDS_BY_NAME[name].from_json(v) for name, v in listing["feed_values"].items()}
        return Statement.of_fields(
            ListingFields(**{name: listing[name] for name in FIELDS_BY_NAME} | from_feed)
        )
    description = listing["description"] if copy["description"] is None else copy["description"]
    return Statement(copy["said"], description or None)
