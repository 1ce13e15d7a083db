"""Puts the database and a folder back as they were, quickly enough to do it after every click."""

import shutil
from contextlib import contextmanager

from django.db import connection, transaction

WRITABLE_COLUMNS = """
    SELECT quote_ident(table_name), string_agg(quote_ident(column_name), ', ')
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'
    GROUP BY table_name"""


@contextmanager
def snapshot(folder):
    """Gives the function that restores them."""
    saved = shutil.copytree(folder, folder.with_name("saved"))
    with connection.cursor() as cursor:
        cursor.execute(WRITABLE_COLUMNS)
        tables = cursor.fetchall()
        cursor.execute("CREATE SCHEMA saved")
        cursor.execute(
            ";".join(f"CREATE TABLE saved.{t} AS SELECT {columns} FROM {t}" for t, columns in tables)
        )
    refill = ";".join(
        f"DELETE FROM {t}; INSERT INTO {t} ({columns}) TABLE saved.{t}" for t, columns in tables
    )

    def restore():
        with transaction.atomic(), connection.cursor() as cursor:
            # As a replica, the database runs no triggers and checks no foreign keys.
            cursor.execute(f"SET LOCAL session_replication_role = replica; {refill}")
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)

    try:
        yield restore
    finally:
        with connection.cursor() as cursor:
            cursor.execute("DROP SCHEMA saved CASCADE")
