"""Copies of the embedded database, made by pg_dump and read by pg_restore."""

import subprocess
import tempfile
from pathlib import Path
from typing import IO

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from config.local import startup
from config.local.programs import installed_programs

# Migrations and bookkeeping fill these, so their rows are nobody's work.
SET_UP_TABLES = {
    "api_changehistory",
    "api_changereader",
    "followers_position",
    "search_progress",
    "auth_group",
    "auth_group_permissions",
    "auth_permission",
    "django_content_type",
    "django_migrations",
    "feeds_derivationprogress",
}
USERS_FEEDS = """
    SELECT FROM feeds_feed WHERE NOT paused
        OR created_at > (SELECT applied FROM django_migrations WHERE name LIKE '%default_feeds')"""


def require_embedded() -> None:
    if not settings.EMBEDDED:
        raise CommandError("DATABASE_URL names your own server. Use its pg_dump and pg_restore.")


def dump(target: Path) -> None:
    """Written aside and then renamed, so that a failure leaves an earlier backup whole."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)  # It holds the feeds' keys.
        _run("pg_dump", "jobmill", "--format=custom", "--compress=zstd", f"--file={draft}")
        draft.replace(target)


def holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names()) - SET_UP_TABLES:
            rows = USERS_FEEDS if table == "feeds_feed" else f"SELECT FROM {connection.ops.quote_name(table)}"
            if cursor.execute(f"{rows} LIMIT 1").rowcount:
                return True
    return False


def restore(backup: IO[bytes]) -> None:
    """Into a new database, which takes the place of the old one only once it is whole."""
    connection.close()
    with _connect("postgres") as server:
        _drop_leftovers(server)
        server.execute("CREATE DATABASE restored")
        try:
            _run("pg_restore", "restored", "--no-owner", "--no-acl", "--exit-on-error", stdin=backup)
            with _connect("restored") as restored:
                if not restored.execute("SELECT FROM pg_tables WHERE tablename = 'feeds_feed'").rowcount:
                    raise CommandError("That is a backup of another program's database. Nothing changed.")
                restored.execute("ANALYZE")
            with server.transaction():
                server.execute("ALTER DATABASE jobmill RENAME TO replaced")
                server.execute("ALTER DATABASE restored RENAME TO jobmill")
        except psycopg.errors.ObjectInUse:
            raise CommandError("Another command is using the database. Stop it, and try again.") from None
        finally:
            _drop_leftovers(server)


def _drop_leftovers(server: psycopg.Connection) -> None:
    server.execute("DROP DATABASE IF EXISTS restored WITH (FORCE)")
    server.execute("DROP DATABASE IF EXISTS replaced WITH (FORCE)")


def _connect(database: str) -> psycopg.Connection:
    return psycopg.connect(startup.home().database_url, dbname=database, autocommit=True)


def _run(program: str, database: str, *options: str, stdin: IO[bytes] | None = None) -> None:
    address = psycopg.conninfo.make_conninfo(startup.home().database_url, dbname=database)
    command = [str(installed_programs(settings.JOBMILL_CACHE) / program), f"--dbname={address}", *options]
    done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, errors="replace", env={})
    if done.returncode:
        raise CommandError(f"{' '.join(done.stderr.split())[:500].rstrip('.')}. Nothing changed.")
