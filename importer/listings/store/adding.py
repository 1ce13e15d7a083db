"""Adds the entries that touch no stored listing, which is nearly all of a first import, in one statement."""

from django.db import connection
from psycopg import OperationalError, pq
from psycopg.abc import Buffer
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result

from importer.ids import new_id
from importer.listings.derivation import COLUMNS
from importer.listings.entries import PackedEntry

_LISTING = ", ".join(name for name in COLUMNS if name not in ("source", "sources", "description"))
_COPY = "key, digest, is_open, expires_at, said"
_ADD = f"""
    WITH listings AS (
        INSERT INTO feeds_listing (id, source, sources, description, {_LISTING})
        SELECT new_id, $1::text, ARRAY[$1], convert_from(new_description, 'UTF8'), {_LISTING}
        FROM ROWS FROM (
            string_to_table($3, ','), unnest($4::bytea[]), json_populate_recordset(NULL::feeds_listing, $5)
        ) AS entry (new_id, new_description))
    INSERT INTO feeds_copy (listing_id, feed_id, {_COPY})
    SELECT new_id, $2::bigint, {_COPY}
    FROM ROWS FROM (string_to_table($3, ','), jsonb_populate_recordset(NULL::feeds_copy, $6)) AS entry (new_id)"""


def add_entries(feed_id: int, feed_name: str, entries: list[PackedEntry]) -> list[str]:
    """Call inside `listings_lock()`. Returns the ids of the new listings."""
    ids = [new_id() for _ in entries]
    as_array = Transformer().get_dumper([b""], PyFormat.BINARY).dump
    _execute(
        _ADD,
        feed_name.encode(),
        feed_id.to_bytes(8),
        ",".join(ids).encode(),
        as_array([entry.description for entry in entries]),
        b"[%b]" % b",".join(entry.listing for entry in entries),
        b"\1[%b]" % b",".join(entry.copy for entry in entries),
    )
    return ids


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
