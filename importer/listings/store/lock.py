"""The one lock under which listings change.

It rules out deadlocks and matching races between feeds, and makes sequence order the commit order,
so that whoever follows the changes needs only a cursor.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.dispatch import Signal

from scheduler.running import fenced

LOCK_ID = int.from_bytes(b"listings") >> 1

# Sent after the commit. A crash can lose it, so a receiver also looks for changes on a schedule.
listings_changed = Signal()
# Sent under the lock with `ids`, the listings just added or changed, for what no reader may see lag behind.
listings_written = Signal()


@contextmanager
def listings_lock() -> Iterator[None]:
    """A transaction that holds the lock.

    Do not use COPY inside it, or psycopg's server-side binding. If the process freezes, PostgreSQL frees the lock
    by its idle time-out, which runs only between statements.
    """
    with fenced():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK_ID])
        yield


def announce_changes() -> None:
    transaction.on_commit(lambda: listings_changed.send_robust(sender=None))
