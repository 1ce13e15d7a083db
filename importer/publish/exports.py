"""Streams listings as JSON Lines or CSV, in flat memory."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from importer.fields import WIRE_NAMES
from importer.listings.models import Listing
from scheduler.process.console import json_value

CONTENT_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}
BATCH = 500
COLUMNS = ("_id", *WIRE_NAMES.values(), "source", "sources", "isActive", "createdAt", "updatedAt")
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
FORMULA_STARTS = ("=", "+", "-", "@")
LONGEST_CELL = 32_767  # In UTF-16 units. Excel spills a longer cell into new rows.


def export(listings: QuerySet[Listing], format_name: str) -> Iterator[str]:
    """The file's text in pieces, oldest listing first. `format_name` is a key of CONTENT_TYPES."""
    if format_name == "csv":
        yield BYTE_ORDER_MARK + _csv([COLUMNS])
    for batch in _batches(listings):
        records = [listing.as_json() for listing in batch]
        if format_name == "csv":
            yield _csv([_cell(record[column]) for column in COLUMNS] for record in records)
        else:
            yield "".join(json.dumps(record, default=json_value) + "\n" for record in records)


def _batches(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    """By key, since a server-side cursor does not survive PgBouncer."""
    last = ""
    whole = listings.defer(None).order_by("pk")
    while batch := list(whole.filter(pk__gt=last)[:BATCH]):
        yield batch
        last = batch[-1].pk


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        value = ", ".join(value)
    if not isinstance(value, str):
        return json_value(value)
    if value.lstrip().startswith(FORMULA_STARTS):
        value = f"'{value}"
    if len(value) > LONGEST_CELL // 2:
        return value.encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    return value
