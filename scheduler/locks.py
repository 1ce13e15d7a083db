"""A limit, across all workers, on how many tasks use something at once."""

import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, InterfaceError, OperationalError, connections

from scheduler.errors import Defer
from scheduler.run import current_run
from scheduler.store.sql import LEASE_END

# However many tasks wait for one thing, they come back to ask about this often.
RETURNS_PER_SECOND = 50

# Those who ask for one name take turns. The statements travel together, so a worker that freezes keeps no lock.
# One who finds no place waits longer when many others wait, so that their asking does not fill the workers.
ASK = f"""
    SELECT pg_advisory_xact_lock(hashtext('scheduler_place'), hashtext(%(name)s));
    DELETE FROM scheduler_place WHERE id = ANY(ARRAY(
        SELECT id FROM scheduler_place WHERE expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED));
    INSERT INTO scheduler_place (id, name, is_held, expires_at)
    SELECT %(id)s, %(name)s, holders < %(limit)s, CASE WHEN holders < %(limit)s THEN {LEASE_END}
        ELSE clock_timestamp() + make_interval(secs => %(pause)s + crowd::float / {RETURNS_PER_SECOND}) END
    FROM (SELECT count(*) FILTER (WHERE is_held) AS holders, count(*) FILTER (WHERE NOT is_held) AS crowd
          FROM scheduler_place WHERE name = %(name)s) AS others
    RETURNING is_held, date_part('epoch', expires_at - clock_timestamp())"""
RENEW = f"UPDATE scheduler_place SET expires_at = {LEASE_END} WHERE id = %(id)s"
RELEASE = "DELETE FROM scheduler_place WHERE id = %(id)s"


@contextmanager
def limited(name: str, limit: int) -> Iterator[None]:
    """Hold one of `limit` places, or defer the task. A dead holder's place is free after one lease."""
    place = uuid4()
    try:
        [(is_held, seconds)] = _commit(ASK, id=place, name=name, limit=limit, pause=random.uniform(0.5, 2))
    except (InterfaceError, OperationalError):
        if (run := current_run()) and not run.is_inline:
            raise Defer(
                random.uniform(2, 4), f"Waiting for PostgreSQL, which keeps the limit on {name}"
            ) from None
        raise
    if not is_held:
        raise Defer(max(seconds, 0.5), f"Waiting for {name}")
    released = threading.Event()
    threading.Thread(target=_renew, args=(place, released), daemon=True).start()
    try:
        yield
    finally:
        released.set()
        with suppress(Error):
            _commit(RELEASE, id=place)


def _renew(place: UUID, released: threading.Event) -> None:
    while not released.wait(settings.TASK_LEASE_SECONDS / 3):
        with suppress(Error):
            _commit(RENEW, id=place)
        # Most places are held too briefly to be renewed, and the others need not each keep a connection.
        connections[DEFAULT_DB_ALIAS].close()


def _commit(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """Others must see it at once, so inside a caller's transaction it takes a connection of its own."""
    with ExitStack() as stack:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.in_atomic_block:
            connection = connections.create_connection(DEFAULT_DB_ALIAS)
            stack.callback(connection.close)
        cursor = stack.enter_context(connection.cursor())
        # A place lasts for seconds, so its commit need not wait for the disk.
        cursor.execute(
            f"SET LOCAL synchronous_commit = off; {sql}", parameters | {"lease": settings.TASK_LEASE_SECONDS}
        )
        while cursor.nextset():
            pass
        return cursor.fetchall() if cursor.description else []
