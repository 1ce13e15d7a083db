"""The store's SQL. Call each query inside `listings_lock()`."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import connection
from psycopg.adapt import Dumper

from importer.listings.derivation import COLUMNS, Row
from importer.listings.entries import as_json

CHANGED = "sequence = nextval('feeds_change_sequence'), updated_at = statement_timestamp()"

# One probe a key. A plain join would read all of a feed that the statistics take to be small.
LISTINGS_BY_KEY = """
    SELECT wanted, listing_id FROM unnest(%(keys)s::bytea[]) AS wanted,
        LATERAL (SELECT listing_id FROM feeds_copy WHERE feed_id = %(feed)s AND key = wanted LIMIT 1) AS copy"""

LISTINGS_TO_JOIN = """
    SELECT match_key, id FROM feeds_listing AS listing
    WHERE match_key = ANY(%(keys)s::bytea[])
        AND (SELECT bool_and(feed_id <> %(feed)s) FROM feeds_copy WHERE listing_id = listing.id)
    ORDER BY is_active, id DESC"""


class _ListAsJson(Dumper):
    """Sends a list of rows as one JSON text."""

    def dump(self, rows: list[Row]) -> bytes:
        return as_json(rows)

    def quote(self, rows: list[Row]) -> bytes:
        # Dollar quotes spare both ends the escaping of megabytes. With each "$" escaped, nothing can close them.
        return b"$$%b$$" % self.dump(rows).replace(b"$", rb"\u0024")


def _rows(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.adapters.register_dumper(list, _ListAsJson)
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []


def hash_array(hashes: Iterable[bytes]) -> str:
    return "{" + ",".join(rf"\\x{value.hex()}" for value in hashes) + "}"


def listings_by_key(feed_id: int, keys: Collection[bytes]) -> dict[bytes, str]:
    """The listing of each of these keys that the feed has a copy of."""
    return dict(_rows(LISTINGS_BY_KEY, feed=feed_id, keys=hash_array(keys)))


def listings_to_join(feed_id: int, match_keys: Collection[bytes]) -> list[tuple[bytes, str]]:
    """Listings with these match keys that the feed has no copy of, the best match last."""
    return _rows(LISTINGS_TO_JOIN, feed=feed_id, keys=hash_array(match_keys))


def add_listings(rows: list[Row]) -> None:
    columns = ", ".join(("id", "hidden", "hidden_at", "hidden_by", *COLUMNS))
    sql = f"""
        INSERT INTO feeds_listing ({columns})
        SELECT {columns} FROM json_populate_recordset(NULL::feeds_listing, %(rows)s)"""
    _rows(sql, rows=rows)


def add_copies(rows: list[Row]) -> None:
    columns = "feed_id, listing_id, key, digest, is_open, expires_at, said, description"
    sql = f"""
        INSERT INTO feeds_copy ({columns})
        SELECT {columns} FROM json_populate_recordset(NULL::feeds_copy, %(rows)s)"""
    _rows(sql, rows=rows)


def update(table: str, columns: Collection[str], rows: list[Row], *, is_change: bool = False) -> None:
    """Set these columns in the rows with these ids. A change is one that readers can see."""
    assignments = [f"{name} = new.{name}" for name in columns] + [CHANGED] * is_change
    # The list of ids lets the planner use the key, where it would guess at the number of rows in the JSON.
    sql = f"""
        UPDATE {table} AS old SET {", ".join(assignments)}
        FROM json_populate_recordset(NULL::{table}, %(rows)s) AS new
        WHERE old.id = new.id AND old.id = ANY(%(ids)s)"""
    ids = "{" + ",".join(str(row["id"]) for row in rows) + "}"
    _rows(sql, ids=ids, rows=[{name: row[name] for name in ("id", *columns)} for row in rows])


def remove_listings(ids: Collection[str]) -> None:
    """Each leaves a tombstone, so that those who follow the changes learn of it."""
    sql = """
        WITH removed AS (DELETE FROM feeds_listing WHERE id = ANY(%(ids)s) RETURNING id, source)
        INSERT INTO feeds_tombstone (id, source) SELECT id, source FROM removed"""
    _rows(sql, ids="{" + ",".join(ids) + "}")


def change_keys(feed_id: int, moves: list[Row]) -> None:
    """Give each copy whose key is a move's "old" the key "new"."""
    sql = """
        UPDATE feeds_copy SET key = move.new FROM json_to_recordset(%(moves)s) AS move (old bytea, new bytea)
        WHERE feed_id = %(feed)s AND key = move.old AND key = ANY(%(keys)s::bytea[])"""
    _rows(sql, feed=feed_id, moves=moves, keys=hash_array(move["old"] for move in moves))
