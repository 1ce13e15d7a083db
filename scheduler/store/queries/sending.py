"""Statements that make tasks."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from scheduler.store.sql import Row, as_json, fetch, fetch_value


class ReadyTask(NamedTuple):
    queue: str
    id: UUID
    due: float


_NEW = """
    SELECT *, CASE WHEN cancelled THEN 'CANCELLED' WHEN due > clock_timestamp() THEN 'SCHEDULED'
        ELSE 'ENQUEUED' END AS state
    FROM (
        SELECT *, coalesce(run_at, clock_timestamp()) + make_interval(secs => delay) AS due
        FROM json_to_recordset(%(rows)s) AS (
            id uuid, actor text, queue text, priority int, workflow uuid, encoded_message text, idempotency_key text,
            no_overlap_key text, schedule text, run_at timestamptz, delay float8, cancelled bool)
    ) AS timed"""
_RETURNING = "RETURNING task.state = 'ENQUEUED', task.queue, task.id, date_part('epoch', task.run_at)"


def insert(rows: Sequence[Row]) -> dict[UUID, ReadyTask | None]:
    """Store new tasks, except those whose id or keys are taken. A task that is not ready yet maps to None."""
    sql = f"""
        INSERT INTO scheduler_task AS task (
            id, actor, queue, priority, workflow, encoded_message, idempotency_key, no_overlap_key, schedule, run_at,
            state, finished_at, progress_text)
        SELECT id, actor, queue, coalesce(priority, 0), workflow, encoded_message, idempotency_key, no_overlap_key,
            schedule, due, state, CASE WHEN cancelled THEN due END,
            CASE WHEN cancelled THEN 'A task that it waited for was cancelled.' ELSE '' END
        FROM ({_NEW}) AS new
        ON CONFLICT DO NOTHING {_RETURNING}"""
    return _by_id(sql, rows, keep_plan=True)


def run_again(row: Row) -> dict[UUID, ReadyTask | None]:
    """Start the finished task of this id afresh, as `insert` would. Its past attempts stay."""
    sql = f"""
        UPDATE scheduler_task AS task
        SET actor = new.actor, queue = new.queue, priority = new.priority, workflow = new.workflow,
            encoded_message = new.encoded_message, no_overlap_key = new.no_overlap_key,
            idempotency_key = coalesce(new.idempotency_key, task.idempotency_key), run_at = due, state = new.state,
            started_at = NULL, finished_at = NULL, attempts = 0, crashes = 0, cancel_requested = false, error = '',
            encoded_result = NULL, result_expires_at = NULL,
            progress_done = NULL, progress_total = NULL, progress_text = ''
        FROM ({_NEW}) AS new
        WHERE task.id = %(id)s AND task.state IN ('SUCCEEDED', 'FAILED', 'CANCELLED') {_RETURNING}"""
    return _by_id(sql, [row], id=row["id"])


def holder(row: Row) -> UUID | None:
    """The task that has this row's id or one of its keys."""
    sql = """
        SELECT id FROM scheduler_task
        WHERE id = %(id)s OR idempotency_key = %(idempotency_key)s
            OR (no_overlap_key = %(no_overlap_key)s AND state IN ('SCHEDULED', 'ENQUEUED', 'PROCESSING'))
        ORDER BY idempotency_key = %(idempotency_key)s DESC NULLS LAST LIMIT 1"""
    found: UUID | None = fetch_value(sql, **row)
    return found


def state_of(task: UUID | str) -> str | None:
    state: str | None = fetch_value("SELECT state FROM scheduler_task WHERE id = %(task)s", task=task)
    return state


def _by_id(sql: str, rows: Sequence[Row], **parameters: Any) -> dict[UUID, ReadyTask | None]:
    found = fetch(sql, rows=as_json(rows), **parameters)
    return {row[2]: ReadyTask(*row[1:]) if row[0] else None for row in found}
