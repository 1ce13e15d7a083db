"""The store's SQL. Call each query inside `listings_lock()`."""

from collections.abc import Collection
from typing import Any, NamedTuple

import orjson
from django.db import connection
from psycopg.adapt import Dumper

from importer.fields import WIRE_NAMES

Row = dict[str, Any]
CONTENT = (*WIRE_NAMES, "content_hash", "match_key")
CHANGED = "sequence = nextval('feeds_change_sequence'), updated_at = statement_timestamp()"


class Settled(NamedTuple):
    id: str
    was_active: bool
    is_active: bool


class _ListAsJson(Dumper):
    def dump(self, rows: list[Row]) -> bytes:
        return orjson.dumps(rows, default=_literal)

    def quote(self, rows: list[Row]) -> bytes:
        """Dollar quotes need no escaping of megabytes at either end, and no "$" is left to close them."""
        return b"$$%b$$" % self.dump(rows).replace(b"$", rb"\u0024")


def _rows(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.adapters.register_dumper(list, _ListAsJson)
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []


def _literal(value: object) -> str:
    return rf"\x{value.hex()}" if isinstance(value, bytes) else str(value)


def _hashes(hashes: Collection[bytes]) -> str:
    return "{" + ",".join(rf"\\x{value.hex()}" for value in hashes) + "}"


def listings_by_key(feed_id: int, keys: Collection[bytes]) -> dict[bytes, str]:
    # One probe a key. A plain join would read all of a feed that the statistics take to be small.
    sql = """
        SELECT wanted, listing_id FROM unnest(%(keys)s::bytea[]) AS wanted,
            LATERAL (SELECT listing_id FROM feeds_copy WHERE feed_id = %(feed)s AND key = wanted LIMIT 1) AS copy"""
    return dict(_rows(sql, feed=feed_id, keys=_hashes(keys)))


def listings_to_join(feed_id: int, match_keys: Collection[bytes]) -> list[tuple[bytes, str]]:
    """Listings with these match keys that the feed has no copy of, the best match last."""
    sql = """
        SELECT match_key, id FROM feeds_listing AS listing
        WHERE match_key = ANY(%(keys)s::bytea[])
            AND (SELECT bool_and(feed_id <> %(feed)s) FROM feeds_copy WHERE listing_id = listing.id)
        ORDER BY is_active, id DESC"""
    return _rows(sql, feed=feed_id, keys=_hashes(match_keys))


def insert_listings(source: str, rows: list[Row]) -> None:
    columns = ", ".join(("id", "is_active", *CONTENT))
    sql = f"""
        INSERT INTO feeds_listing ({columns}, source, sources)
        SELECT {columns}, %(source)s, ARRAY[%(source)s]
        FROM json_populate_recordset(NULL::feeds_listing, %(rows)s)"""
    _rows(sql, source=source, rows=rows)


def update_listings(source: str, rows: list[Row]) -> set[str]:
    """Write the fields of those listings that the source owns and that differ. Corrections stay."""
    fields = ", ".join(
        f"{name} = CASE WHEN listing.feed_values ? '{name}' THEN listing.{name} ELSE new.{name} END"
        for name in CONTENT
    )
    sql = f"""
        UPDATE feeds_listing AS listing
        SET {fields}, {CHANGED}, feed_values = (
            SELECT coalesce(jsonb_object_agg(name, to_jsonb(new) -> name), '{{}}')
            FROM jsonb_object_keys(listing.feed_values) AS name)
        FROM json_populate_recordset(NULL::feeds_listing, %(rows)s) AS new
        WHERE listing.id = new.id AND listing.source = %(source)s AND listing.content_hash <> new.content_hash
        RETURNING listing.id"""
    return {listing for (listing,) in _rows(sql, source=source, rows=rows)}


def save_copies(feed_id: int, rows: list[Row]) -> None:
    sql = """
        INSERT INTO feeds_copy (feed_id, listing_id, key, digest, is_open, expires_at)
        SELECT %(feed)s, listing_id, key, digest, is_open, expires_at
        FROM json_populate_recordset(NULL::feeds_copy, %(rows)s)
        ON CONFLICT (feed_id, key) DO UPDATE
        SET digest = excluded.digest, is_open = excluded.is_open, expires_at = excluded.expires_at,
            grace_until = NULL"""
    _rows(sql, feed=feed_id, rows=rows)


def settle(listings: Collection[str], just_read: str = "") -> list[Settled]:
    """Bring listings into line with their copies, and return those that changed or were removed.

    The oldest open copy owns a listing. A new owner is marked to be read again, unless its feed is
    `just_read`. A listing with no copy left becomes a tombstone.
    """
    sql = f"""
        WITH due AS (
            SELECT id, source AS old_source, is_active AS was_active, open_in IS NOT NULL AS is_active,
                coalesce(open_in, held_by) AS sources,
                coalesce(open_in[1], CASE WHEN source = ANY(held_by) THEN source END, held_by[1]) AS source
            FROM feeds_listing AS listing, LATERAL (
                SELECT array_agg(name ORDER BY copy.id) FILTER (WHERE is_open) AS open_in,
                    array_agg(name ORDER BY copy.id) AS held_by
                FROM feeds_copy AS copy, LATERAL (SELECT name::text FROM feeds_feed WHERE id = feed_id LIMIT 1) feed
                WHERE listing_id = listing.id) AS copies
            WHERE id = ANY(%(listings)s::text[])
        ), changed AS (
            UPDATE feeds_listing AS listing
            SET source = due.source, sources = due.sources, is_active = due.is_active, {CHANGED}
            FROM due
            WHERE listing.id = due.id AND (listing.source, listing.sources, listing.is_active)
                <> (due.source, due.sources, due.is_active) AND due.source IS NOT NULL
            RETURNING listing.id, was_active, due.is_active
        ), to_read_again AS (
            UPDATE feeds_copy SET digest = NULL FROM due
            WHERE listing_id = due.id AND due.source NOT IN (old_source, %(just_read)s)
                AND feed_id = (SELECT id FROM feeds_feed WHERE name = due.source)
        ), removed AS (
            DELETE FROM feeds_listing AS listing USING due WHERE listing.id = due.id AND due.source IS NULL
            RETURNING listing.id, listing.source, was_active
        ), buried AS (INSERT INTO feeds_tombstone (id, source) SELECT id, source FROM removed)
        SELECT * FROM changed UNION ALL SELECT id, was_active, false FROM removed"""
    wanted = "{" + ",".join(listings) + "}"
    return [Settled(*row) for row in _rows(sql, listings=wanted, just_read=just_read)]
