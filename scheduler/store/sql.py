"""Runs the store's SQL on the calling thread's connection."""

from collections.abc import Iterable, Mapping, Sequence
from json import dumps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections

from scheduler.store import prepared

Row = Mapping[str, Any]

LEASE_END = "clock_timestamp() + make_interval(secs => %(lease)s)"
# With this, PostgreSQL ends the transaction of a process that freezes, which frees its locks.
LIMIT_IDLE_TIME = "set_config('idle_in_transaction_session_timeout', (%(lease)s * 1000)::int::text, true)"
# A queue fills and empties faster than its statistics follow, and the planner then takes a million rows for a
# few. So the hot statements rule out the kinds of plan that are only quick on a few.
WHOLE_TABLE_JOINS = ("hashjoin", "mergejoin")
TABLE_SCANS = ("seqscan",)
SORTS = ("sort", "incremental_sort")
# The ready tasks of the actor `name` in a queue. Given as a range, the actor is part of the order, so that only
# the index by actor will do. On an equality the planner may walk past every other actor's tasks instead.
READY_OF_ACTOR = """
    FROM scheduler_task WHERE state = 'ENQUEUED' AND queue = %(queue)s AND actor BETWEEN name AND name
    ORDER BY actor, priority, run_at"""


def fetch(
    sql: str, *, without: Sequence[str] = (), keep_plan: bool = False, **parameters: Any
) -> list[tuple[Any, ...]]:
    """Run one statement, which may use the parameter `lease`, planned `without` those kinds of step.

    `keep_plan` is for a statement that has only one possible plan, whatever the size of its tables.
    """
    options = {f"enable_{step}": "off" for step in without}
    if keep_plan and without:
        # A step that is ruled out but cannot be avoided looks so costly that PostgreSQL would compile the plan.
        options |= {"plan_cache_mode": "force_generic_plan", "jit": "off"}
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        statements = [f"SET LOCAL {name} = {value}" for name, value in options.items()]
        statements.append(prepared.call_of(sql, cursor) if keep_plan else sql)
        if database.in_atomic_block:
            statements += (f"SET LOCAL {name} TO DEFAULT" for name in options)
        cursor.execute(";".join(statements), {"lease": settings.TASK_LEASE_SECONDS, **parameters})
        for _ in options:
            cursor.nextset()
        return cursor.fetchall() if cursor.description else []


def fetch_value(sql: str, **parameters: Any) -> Any:
    """The first column of the first row, or None if there is no row."""
    return next((row[0] for row in fetch(sql, **parameters)), None)


def as_json(rows: Sequence[Row]) -> str:
    return dumps(rows, default=str)


def as_array(ids: Iterable[UUID | str]) -> str:
    return "{" + ",".join(map(str, ids)) + "}"
