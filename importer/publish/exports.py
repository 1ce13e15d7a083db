"""Streams listings as JSON Lines or CSV, in flat memory."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from importer.fields import FIELDS
from importer.listings.models import Listing
from scheduler.process.console import json_value

CONTENT_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}
BATCH = 500
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
FORMULA_STARTS = ("=", "+", "-", "@")
LONGEST_CELL = 32_767  # In UTF-16 units. Excel spills a longer cell into new rows.

_PUBLIC_NAMES = [field.public_name for field in FIELDS if not field.private]
_SPLIT = _PUBLIC_NAMES.index("expiresAt") + 1
# Spreadsheets and scripts rely on each column's place, so a new field goes after all the others.
COLUMNS = (
    *("_id", *_PUBLIC_NAMES[:_SPLIT], "source", "sources", "isActive", "createdAt", "updatedAt"),
    *("duplicateOf", "alsoAt", *_PUBLIC_NAMES[_SPLIT:]),
)
PRIVATE_COLUMNS = tuple(field.public_name for field in FIELDS if field.private)

# Every control character but tab, line feed and carriage return. They can drive a terminal that shows the file.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def export(
    listings: QuerySet[Listing], format_name: str, *, keep_order: bool = False, private: bool = False
) -> Iterator[str]:
    """The file's text in pieces. `format_name` is a key of CONTENT_TYPES.

    The oldest listing comes first. With `keep_order`, the visible listings come in the queryset's own order.
    """
    columns = COLUMNS + PRIVATE_COLUMNS if private else COLUMNS
    if format_name == "csv":
        yield BYTE_ORDER_MARK + _csv([columns])
    for batch in batches_in_order(listings) if keep_order else _batches_by_id(listings):
        records = [listing.as_json(private=private) for listing in batch]
        if format_name == "csv":
            yield _csv([_cell(record[column]) for column in columns] for record in records)
        else:
            ordered = ({column: record[column] for column in columns} for record in records)
            yield "".join(json.dumps(record, default=json_value) + "\n" for record in ordered)


def batches_in_order(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    """The ids wait in a file, so any order takes one query. A listing that is hidden meanwhile is left out."""
    try:
        sql, parameters = listings.values_list("pk").query.sql_with_params()
    except EmptyResultSet:
        return
    with tempfile.TemporaryFile() as lines:
        with connection.cursor() as cursor, cursor.copy(f"COPY ({sql}) TO STDOUT", parameters) as rows:
            lines.writelines(rows)
        lines.seek(0)
        while ids := [line.decode().strip() for line in islice(lines, BATCH)]:
            found = Listing.objects.visible().in_bulk(ids)
            yield [found[pk] for pk in ids if pk in found]


def _batches_by_id(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    """Each batch is a query of its own, since a server-side cursor does not survive PgBouncer."""
    last = ""
    whole = listings.defer(None).order_by("pk")
    while batch := list(whole.filter(pk__gt=last)[:BATCH]):
        yield batch
        last = batch[-1].pk


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _cell(value: Any) -> object:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    elif isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return json_value(value)
    text = _CONTROLS.sub(" ", value)
    if text.lstrip().startswith(FORMULA_STARTS):
        text = f"'{text}"
    if len(text) > LONGEST_CELL // 2:
        return text.encode("utf-16-le")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
    return text
