"""Statements by which a worker takes tasks, and keeps them while they run."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from scheduler.store.sql import (
    LEASE_END,
    LIMIT_IDLE_TIME,
    READY_OF_ACTOR,
    SORTS,
    TABLE_SCANS,
    WHOLE_TABLE_JOINS,
    Row,
    as_array,
    as_json,
    fetch,
    fetch_value,
)


class Claim(NamedTuple):
    id: UUID
    token: UUID
    encoded_message: str
    attempt: int
    crashes: int
    age_seconds: float
    priority: int = 0
    run_at: datetime = datetime.min.replace(tzinfo=UTC)
    workflow: UUID | None = None
    # It was claimed with no thread free for it, so its row does not say that it has started.
    is_ahead: bool = False
    # The same held when its last worker died, so nobody knows whether it was the cause.
    was_lost_ahead: bool = False
    # This is the first attempt since someone retried it as a dead letter.
    is_manual_retry: bool = False


# A place in a queue's order: a priority and a due time.
Position = tuple[int, datetime]

# It has no join, whose order a plan that was made for an empty table would get wrong on a full one.
_START = f"""
    UPDATE scheduler_task
    SET state = 'PROCESSING', token = gen_random_uuid(), lease_until = {LEASE_END}, worker = %(worker)s,
        attempts = attempts + 1, started_at = statement_timestamp(),
        claimed_ahead = id <> ALL(ARRAY(SELECT id FROM chosen WHERE NOT is_ahead)),
        progress_done = NULL, progress_total = NULL, progress_text = ''
    WHERE id = ANY(ARRAY(SELECT id FROM chosen))
    RETURNING id, token, encoded_message, attempts, crashes, date_part('epoch', started_at - created_at),
        priority, run_at, workflow, claimed_ahead, id = ANY(ARRAY(SELECT id FROM chosen WHERE was_ahead)),
        attempts = 1 AND crashes = 0 AND error <> ''"""


def claim_next(
    queue: str, worker: str, count: int, *, free_threads: int, start: Position | None = None
) -> list[Claim] | None:
    """Claim the queue's first ready tasks, from `start` on. None if a limit applies, which this cannot keep."""
    onwards = "AND (priority, run_at) >= (%(priority)s, %(run_at)s)" if start else ""
    sql = f"""
        WITH limited AS MATERIALIZED (
            SELECT EXISTS(
                SELECT FROM scheduler_limit
                WHERE CASE scope WHEN 'queue' THEN name = %(queue)s ELSE (SELECT true {READY_OF_ACTOR} LIMIT 1) END
            ) AS applies
        ), chosen AS MATERIALIZED (
            SELECT id, was_ahead, row_number() OVER () > %(free_threads)s AS is_ahead FROM (
                SELECT id, claimed_ahead AS was_ahead FROM scheduler_task
                WHERE state = 'ENQUEUED' AND queue = %(queue)s {onwards} AND NOT (SELECT applies FROM limited)
                    AND NOT EXISTS(SELECT FROM scheduler_pausedqueue WHERE name = %(queue)s)
                ORDER BY priority, run_at LIMIT %(count)s FOR NO KEY UPDATE SKIP LOCKED) AS first
        ), claimed AS ({_START})
        SELECT claimed.*, applies FROM limited LEFT JOIN claimed ON true"""
    priority, run_at = start or (None, None)
    rows = fetch(
        sql,
        without=SORTS + TABLE_SCANS,
        keep_plan=True,
        queue=queue,
        worker=worker,
        count=count,
        free_threads=free_threads,
        priority=priority,
        run_at=run_at,
    )
    return None if rows[0][-1] else _in_order([Claim(*row[:-1]) for row in rows if row[0]])


def claim(ids: Sequence[UUID | str], worker: str, *, even_if_held: bool = False) -> list[Claim]:
    """Claim those of the given tasks that are ready. `even_if_held` overrides delays and paused queues."""
    # The rows are found by id alone: with stale statistics, a condition on the state misleads the planner.
    sql = f"""
        WITH named AS MATERIALIZED (
            SELECT id, state, queue FROM scheduler_task WHERE id = ANY(%(ids)s::uuid[])
            FOR NO KEY UPDATE SKIP LOCKED
        ), chosen AS (
            SELECT id, false AS is_ahead, false AS was_ahead FROM named
            WHERE CASE WHEN %(even_if_held)s THEN state IN ('SCHEDULED', 'ENQUEUED')
                ELSE state = 'ENQUEUED' AND queue NOT IN (SELECT name FROM scheduler_pausedqueue) END)
        {_START}"""
    rows = fetch(sql, ids=as_array(ids), worker=worker, even_if_held=even_if_held)
    return _in_order([Claim(*row) for row in rows])


def renew(runs: Sequence[Row]) -> None:
    """Extend the leases of runs that still hold their token. Store their progress, and that they have started."""
    sql = f"""
        WITH held AS MATERIALIZED (
            SELECT run.* FROM json_to_recordset(%(runs)s)
                AS run(id uuid, token uuid, waited float8, done bigint, total bigint, text text)
            JOIN scheduler_task USING (id, token) FOR NO KEY UPDATE OF scheduler_task SKIP LOCKED)
        UPDATE scheduler_task AS task
        SET lease_until = {LEASE_END}, claimed_ahead = claimed_ahead AND waited IS NULL,
            progress_done = done, progress_total = total, progress_text = coalesce(text, '')
        FROM held WHERE task.id = held.id"""
    fetch(sql, without=WHOLE_TABLE_JOINS, runs=as_json(runs))


def is_cancel_requested(task: UUID, token: UUID) -> bool | None:
    """None if the token is no longer good."""
    sql = "SELECT cancel_requested FROM scheduler_task WHERE id = %(task)s AND token = %(token)s"
    requested: bool | None = fetch_value(sql, task=task, token=token)
    return requested


def hold(task: UUID, token: UUID) -> bool:
    """Check the token, and keep a rescue away until this transaction ends or sits idle for a lease."""
    sql = f"SELECT {LIMIT_IDLE_TIME} FROM scheduler_task WHERE id = %(task)s AND token = %(token)s FOR KEY SHARE"
    return bool(fetch(sql, task=task, token=token))


def mark_started(task: UUID, token: UUID) -> None:
    sql = "UPDATE scheduler_task SET claimed_ahead = false WHERE id = %(task)s AND token = %(token)s"
    fetch(sql, task=task, token=token)


def mark_alone(task: UUID, token: UUID) -> None:
    sql = """
        UPDATE scheduler_task SET runs_alone = true, claimed_ahead = false
        WHERE id = %(task)s AND token = %(token)s"""
    fetch(sql, task=task, token=token)


def _in_order(claims: list[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: (claim.priority, claim.run_at))
