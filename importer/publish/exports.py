"""Streams listings as JSON Lines or CSV, in flat memory."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from importer.fields import FIELDS
from importer.listings.models import Listing
from importer.publish import spreadsheet
from importer.publish.spool import Spool
from importer.publish.spreadsheet import BYTE_ORDER_MARK
from importer.publish.spreadsheet import FORMULA_STARTS as FORMULA_STARTS
from importer.publish.spreadsheet import LONGEST_CELL as LONGEST_CELL
from scheduler.process.console import json_value

CONTENT_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}
BATCH = 500

_PUBLIC_NAMES = [field.public_name for field in FIELDS if not field.private]
_SPLIT = _PUBLIC_NAMES.index("expiresAt") + 1
# Spreadsheets and scripts rely on each column's place, so a new field goes after all the others.
COLUMNS = (
    *("_id", *_PUBLIC_NAMES[:_SPLIT], "source", "sources", "isActive", "createdAt", "updatedAt"),
    *("duplicateOf", "alsoAt", *_PUBLIC_NAMES[_SPLIT:]),
)
PRIVATE_COLUMNS = tuple(field.public_name for field in FIELDS if field.private)


def export(
    listings: QuerySet[Listing], format_name: str, *, keep_order: bool = False, private: bool = False
) -> Iterator[str]:
    """The file's text in pieces. `format_name` is a key of CONTENT_TYPES.

    The oldest listing comes first. With `keep_order`, the visible listings come in the queryset's own order.
    """
    columns = COLUMNS + PRIVATE_COLUMNS if private else COLUMNS
    if format_name == "csv":
        yield BYTE_ORDER_MARK + spreadsheet.row(columns)
    for batch in batches_in_order(listings) if keep_order else _batches_by_id(listings):
        records = [listing.as_json(private=private) for listing in batch]
        if format_name == "csv":
            yield "".join(spreadsheet.row(record[column] for column in columns) for record in records)
        else:
            ordered = ({column: record[column] for column in columns} for record in records)
            yield "".join(json.dumps(record, default=json_value) + "\n" for record in ordered)


def batches_in_order(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    """In the queryset's own order. A listing that is hidden meanwhile is left out."""
    with Spool(listings) as spool:
        for ids in spool.batches(BATCH):
            found = Listing.objects.visible().in_bulk(ids)
            yield [found[pk] for pk in ids if pk in found]


def _batches_by_id(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    """Each batch is a query of its own, since a server-side cursor does not survive PgBouncer."""
    last = ""
    whole = listings.defer(None).order_by("pk")
    while batch := list(whole.filter(pk__gt=last)[:BATCH]):
        yield batch
        last = batch[-1].pk
