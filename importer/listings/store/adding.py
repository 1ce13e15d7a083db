"""Adds the entries that touch no stored listing, which is nearly all of a first import, in one statement."""

from functools import cache

from django.db import connection
from psycopg import OperationalError, pq
from psycopg.abc import Buffer
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result

from importer.ids import new_id
from importer.listings.entries import PACKED_COLUMNS, PackedEntry
from importer.listings.models import Listing

_ADD = """
    WITH listings AS (
        INSERT INTO feeds_listing (id, source, sources, description, {columns})
        SELECT id, $1::text, ARRAY[$1], convert_from(description, 'UTF8'), {values}
        FROM ROWS FROM (string_to_table($3, ','), unnest($4::bytea[]), jsonb_array_elements($5))
            AS entry (id, description, packed))
    INSERT INTO feeds_copy (listing_id, feed_id, key, digest, is_open, expires_at, said)
    SELECT new_id, $2::bigint, key, digest, is_open, expires_at, said
    FROM ROWS FROM (string_to_table($3, ','), jsonb_populate_recordset(NULL::feeds_copy, $6)) AS entry (new_id)"""
# The binary form of jsonb is the number of its version, and then the text.
_JSONB_ARRAY = b"\x01[%b]"


def add_entries(feed_id: int, feed_name: str, entries: list[PackedEntry]) -> list[str]:
    """Call inside `listings_lock()`. Returns the ids of the new listings."""
    ids = [new_id() for _ in entries]
    as_bytea_array = Transformer().get_dumper([b""], PyFormat.BINARY).dump
    _execute(
        _statement(),
        feed_name.encode(),
        feed_id.to_bytes(8),
        ",".join(ids).encode(),
        as_bytea_array([entry.description for entry in entries]),
        _JSONB_ARRAY % b",".join(entry.listing for entry in entries),
        _JSONB_ARRAY % b",".join(entry.copy for entry in entries),
    )
    return ids


@cache
def _statement() -> str:
    types = {field.name: field.db_type(connection) for field in Listing._meta.fields}
    values = (_value(position, types[name]) for position, name in enumerate(PACKED_COLUMNS))
    return _ADD.format(columns=", ".join(PACKED_COLUMNS), values=", ".join(values))


def _value(position: int, column_type: str | None) -> str:
    if column_type == "jsonb":
        return f"nullif(packed -> {position}, 'null')"
    if column_type == "text[]":
        return f"ARRAY(SELECT jsonb_array_elements_text(packed -> {position}))"
    return f"(packed ->> {position})::{column_type}"


def _execute(sql: str, *parameters: Buffer | None) -> None:
    """Prepares the statement, and then sends the parameters, in their binary form, in a second exchange.

    The idle time-out, which frees the lock of a frozen process, stops at the first message of an exchange.
    psycopg would send both in one, so a process that froze amid the parameters would hold the lock for ever.
    The statement has no name, so nothing is left behind for PgBouncer's next client.
    """
    with connection.wrap_database_errors:
        server = connection.connection.pgconn
        _check(server.prepare(b"", sql.encode()), server)
        _check(server.exec_prepared(b"", parameters, [pq.Format.BINARY] * len(parameters)), server)


def _check(result: pq.abc.PGresult, server: pq.abc.PGconn) -> None:
    if server.status == pq.ConnStatus.BAD:
        raise OperationalError(result.get_error_message())
    if result.status != pq.ExecStatus.COMMAND_OK:
        raise error_from_result(result)
