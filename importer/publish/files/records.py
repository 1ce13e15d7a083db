"""Reads listings as `Listing.as_json` gives them. Making a model of each would take longer than writing it."""

import orjson
import psycopg
from django.db import connection
from psycopg.types.json import set_json_loads

from importer.fields import FIELDS
from importer.listings.models import Listing
from importer.publish.files.layout import Record

_COLUMNS = {
    "_id": "id",
    **{field.public_name: field.name for field in FIELDS if not field.private},
    "source": "source",
    "sources": "sources",
    "duplicateOf": "duplicate_of",
    "alsoAt": "also_at",
    "isActive": "is_active",
    "createdAt": "created_at",
    "updatedAt": "updated_at",
}
_ALWAYS_READ = ("_id", "title", "source", "link", "applyLink")


def by_id(ids: list[str], only: tuple[str, ...] | None = None) -> dict[str, Record]:
    """Those of these listings that are active."""
    names = (*_ALWAYS_READ, *only) if only else tuple(_COLUMNS)
    active = Listing.objects.active().order_by().values_list(*map(_COLUMNS.__getitem__, names))
    sql, parameters = active.query.sql_with_params()
    connection.ensure_connection()
    # Binary results are decoded in C, where Django decodes each time and each JSON value in Python.
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        set_json_loads(orjson.loads, cursor)
        cursor.execute(f"{sql} AND id = ANY(%s)", (*parameters, ids), binary=True)
        return {row[0]: dict(zip(names, row, strict=True)) for row in cursor.fetchall()}
