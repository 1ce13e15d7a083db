"""The three collections: which rows each one holds, and how MongoDB addresses and indexes them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from bson import ObjectId
from django.db.models import QuerySet
from pymongo import TEXT, IndexModel

from importer.delivery.models import DEFAULT, Delivery, DeliveryQuerySet
from importer.feeds.models import ImportLog
from importer.fields import FIELDS, Kind
from importer.listings.models import Listing
from importer.mirror.models import Collection
from scheduler.process.console import json_value

Document = dict[str, Any]
# What each key's document should be. None means that there should be none.
Wanted = dict[str, Document | None]

# MongoDB's driver does not take a Decimal.
_AMOUNTS = [field.public_name for field in FIELDS if field.kind is Kind.AMOUNT and not field.private]


@dataclass(frozen=True)
class Origin:
    name: Collection
    table: QuerySet[Any]
    indexes: list[IndexModel]
    key: str = "_id"
    key_column: str = "id"
    batch_size: int = 500
    # The names of its documents' fields. When an upgrade changes them, every document is copied again.
    fields: tuple[str, ...] | None = None

    def rows(self, keys: list[str]) -> QuerySet[Any]:
        if isinstance(self.table, DeliveryQuerySet):
            return self.table.current(keys)
        return self.table.filter(pk__in=keys)

    def read(self, keys: Iterable[str]) -> Wanted:
        wanted: Wanted = dict.fromkeys(keys)
        return wanted | {getattr(row, self.key_column): as_document(row) for row in self.rows(list(wanted))}

    def key_batches(self) -> Iterator[list[str]]:
        """Every key, a batch at a time."""
        every = self.table.order_by(self.key_column).values_list(self.key_column, flat=True).distinct()
        keys = [""]
        while keys := list(every.filter(**{f"{self.key_column}__gt": keys[-1]})[: self.batch_size]):
            yield keys


def as_document(row: Listing | ImportLog | Delivery) -> Document:
    document = row.as_json()
    document["_id"] = ObjectId(row.pk)
    if isinstance(row, Listing):
        document.update((name, json_value(document[name])) for name in _AMOUNTS if document[name] is not None)
    return document


ORIGINS = (
    Origin(
        Collection.LISTINGS,
        Listing.objects.visible(),
        [
            IndexModel([("title", TEXT)]),
            *map(IndexModel, ("company", "source", "category", "link", "externalId")),
        ],
        fields=tuple(Listing(id="").as_json()),
    ),
    Origin(
        Collection.IMPORT_LOGS,
        ImportLog.objects.all(),
        [*map(IndexModel, ("source", "timestamp", "status"))],
    ),
    Origin(
        Collection.DELIVERIES,
        Delivery.objects.of(DEFAULT),
        [IndexModel("filename", unique=True)],
        key="filename",
        key_column="filename",
        batch_size=25,  # Each holds a whole file.
    ),
)
