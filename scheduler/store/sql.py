"""Runs the store's SQL on the calling thread's connection."""

from collections.abc import Iterable, Mapping, Sequence
from json import dumps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection

Row = Mapping[str, Any]

LEASE_END = "clock_timestamp() + make_interval(secs => %(lease)s)"
# With this, PostgreSQL ends the transaction of a process that freezes, which frees its locks.
LIMIT_IDLE_TIME = "set_config('idle_in_transaction_session_timeout', (%(lease)s * 1000)::int::text, true)"


def fetch(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """The rows of the last statement. Every statement may use the parameter `lease`."""
    with connection.cursor() as cursor:
        cursor.execute(sql, {"lease": settings.TASK_LEASE_SECONDS, **parameters})
        while cursor.nextset():
            pass
        return cursor.fetchall() if cursor.description else []


def fetch_value(sql: str, **parameters: Any) -> Any:
    """The first column of the first row, or None if there is no row."""
    return next((row[0] for row in fetch(sql, **parameters)), None)


def as_json(rows: Sequence[Row]) -> str:
    return dumps(rows, default=str)


def as_array(ids: Iterable[UUID | str]) -> str:
    return "{" + ",".join(map(str, ids)) + "}"
