"""The store's queries of earlier releases, in terms of today's. Call each inside `listings_lock()`."""

from django.utils import timezone

from importer.fields import FIELDS_BY_NAME, ListingFields
from importer.listings.derivation import Row
from importer.listings.models import Copy
from importer.listings.store import drafts, queries, saving
from importer.normalise.statement import Statement

CONTENT = (*FIELDS_BY_NAME, "match_key")


def insert_listings(source: str, rows: list[Row]) -> None:
    queries.add_listings([row | drafts.NOT_HIDDEN | {"source": source, "sources": [source]} for row in rows])


def save_copies(feed_id: int, rows: list[Row]) -> None:
    copies = [Copy(**row | {"feed_id": feed_id}) for row in rows]
    replaced = ["digest", "is_open", "expires_at", "grace_until", "said"]
    Copy.objects.bulk_create(
        copies, update_conflicts=True, unique_fields=["feed", "key"], update_fields=replaced
    )


def update_listings(source: str, rows: list[Row]) -> set[str]:
    listings = drafts.load([row["id"] for row in rows])
    for row in rows:
        for copy in listings[row["id"]].copies:
            if copy.feed_name == source:
                copy.statement = Statement.of_fields(
                    ListingFields(**{name: row[name] for name in FIELDS_BY_NAME})
                )
    return {listing.id for listing in saving.save(listings.values(), timezone.now())}
