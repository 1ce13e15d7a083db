"""The queue's SQL. Every change of state is one conditional statement, timed by the database's clock.

Claims and endings are written in batches. That spreads the cost of planning and of the commit,
so no statement needs to be prepared and PgBouncer needs no special mode.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import connection

from scheduler.recurrence import MISSED_AFTER


class Hint(NamedTuple):
    """What Redis is told: this task is ready."""

    queue: str
    id: UUID
    due: float


class Claim(NamedTuple):
    id: UUID
    token: UUID
    encoded_message: str
    attempt: int
    crashes: int
    age_seconds: float


class Expired(NamedTuple):
    id: UUID
    token: UUID
    actor: str
    worker: str
    runs_alone: bool


Row = Mapping[str, Any]
HINT = "queue, id, date_part('epoch', run_at)"
LEASE_END = "statement_timestamp() + make_interval(secs => %(lease)s)"
# PostgreSQL then ends the transaction of a process that freezes, which frees its locks.
LIMIT_IDLE_TIME = "set_config('idle_in_transaction_session_timeout', (%(lease)s * 1000)::int::text, true)"


def _rows(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, {"lease": settings.TASK_LEASE_SECONDS, **parameters})
        return cursor.fetchall() if cursor.description else []


def _json(rows: Sequence[Row]) -> str:
    return json.dumps(rows, default=str)


def _array(ids: Sequence[UUID | str]) -> str:
    return "{" + ",".join(map(str, ids)) + "}"


def insert(rows: Sequence[Row]) -> dict[UUID, Hint | None]:
    """Store new tasks, except those whose id or keys are taken. A task that is due comes with its hint."""
    sql = f"""
        INSERT INTO scheduler_task
            (id, actor, queue, encoded_message, idempotency_key, no_overlap_key, schedule, run_at, state)
        SELECT id, actor, queue, encoded_message, idempotency_key, no_overlap_key, schedule, due,
            CASE WHEN due > clock_timestamp() THEN 'SCHEDULED' ELSE 'ENQUEUED' END
        FROM (
            SELECT *, coalesce(run_at, clock_timestamp()) + make_interval(secs => delay) AS due
            FROM json_to_recordset(%(rows)s) AS (
                id uuid, actor text, queue text, encoded_message text, idempotency_key text,
                no_overlap_key text, schedule text, run_at timestamptz, delay float8)
        ) AS new
        ON CONFLICT DO NOTHING
        RETURNING state = 'ENQUEUED', {HINT}"""
    return {row[2]: Hint(*row[1:]) if row[0] else None for row in _rows(sql, rows=_json(rows))}


def holder(row: Row) -> UUID | None:
    """The task that kept this one from being inserted."""
    sql = """
        SELECT id FROM scheduler_task
        WHERE id = %(id)s OR idempotency_key = %(idempotency_key)s
            OR (no_overlap_key = %(no_overlap_key)s AND state IN ('SCHEDULED', 'ENQUEUED', 'PROCESSING'))
        ORDER BY idempotency_key = %(idempotency_key)s DESC NULLS LAST LIMIT 1"""
    return next((found for (found,) in _rows(sql, **row)), None)


def claim(ids: Sequence[UUID | str], worker: str, *, even_if_held: bool = False) -> list[Claim]:
    """Start those of the tasks that are ready. `even_if_held` overrides delays and paused queues."""
    # The rows are found by id alone: with stale statistics, a condition on the state misleads the planner.
    sql = f"""
        WITH hinted AS MATERIALIZED (
            SELECT id, state, queue FROM scheduler_task WHERE id = ANY(%(ids)s::uuid[])
            FOR NO KEY UPDATE SKIP LOCKED)
        UPDATE scheduler_task AS task
        SET state = 'PROCESSING', token = gen_random_uuid(), lease_until = {LEASE_END}, worker = %(worker)s,
            attempts = attempts + 1, started_at = statement_timestamp(),
            progress_done = NULL, progress_total = NULL, progress_text = ''
        FROM hinted
        WHERE task.id = hinted.id AND CASE WHEN %(even_if_held)s
            THEN hinted.state IN ('SCHEDULED', 'ENQUEUED')
            ELSE hinted.state = 'ENQUEUED' AND hinted.queue NOT IN (SELECT name FROM scheduler_pausedqueue) END
        RETURNING task.id, token, encoded_message, attempts, crashes, date_part('epoch', started_at - created_at)"""
    return [Claim(*row) for row in _rows(sql, ids=_array(ids), worker=worker, even_if_held=even_if_held)]


def renew(runs: Sequence[Row]) -> None:
    """Extend the leases of runs that still hold their token, and store their progress."""
    sql = f"""
        WITH held AS MATERIALIZED (
            SELECT run.* FROM json_to_recordset(%(runs)s)
                AS run(id uuid, token uuid, done bigint, total bigint, text text)
            JOIN scheduler_task USING (id, token) FOR NO KEY UPDATE OF scheduler_task SKIP LOCKED)
        UPDATE scheduler_task AS task
        SET lease_until = {LEASE_END}, progress_done = done, progress_total = total, progress_text = text
        FROM held WHERE task.id = held.id"""
    _rows(sql, runs=_json(runs))


def finish(endings: Sequence[Row]) -> set[UUID]:
    """Record how runs ended, and return the tokens that were still good."""
    # Here and in `cancel`, rows are locked in the order of their ids, so the two cannot deadlock.
    sql = """
        WITH ending AS MATERIALIZED (
            SELECT run.* FROM json_to_recordset(%(endings)s) AS run(
                id uuid, token uuid, outcome text, state text, delay float8, result text, error text,
                traceback text, done bigint, total bigint, text text)
            JOIN scheduler_task USING (id, token) ORDER BY id FOR NO KEY UPDATE OF scheduler_task
        ), ended AS (
            UPDATE scheduler_task AS task
            SET token = NULL, lease_until = NULL, runs_alone = false, encoded_result = result,
                state = CASE WHEN ending.state = 'SCHEDULED' AND cancel_requested
                    THEN 'CANCELLED' ELSE ending.state END,
                finished_at = CASE WHEN ending.state <> 'SCHEDULED' OR cancel_requested
                    THEN statement_timestamp() END,
                run_at = CASE WHEN ending.state = 'SCHEDULED' AND NOT cancel_requested
                    THEN statement_timestamp() + make_interval(secs => delay) ELSE least(run_at, started_at) END,
                attempts = attempts - (outcome IN ('crashed', 'deferred', 'interrupted'))::int,
                crashes = crashes + (outcome = 'crashed')::int,
                error = CASE outcome WHEN 'deferred' THEN task.error ELSE ending.error END,
                progress_done = done, progress_total = total,
                progress_text = CASE outcome WHEN 'deferred' THEN ending.error ELSE coalesce(text, '') END
            FROM ending WHERE task.id = ending.id
            RETURNING task.id, ending.token, actor, worker, started_at, outcome, ending.error, traceback
        ), attempt AS (
            INSERT INTO scheduler_attempt (task_id, worker, started_at, finished_at, outcome, error, traceback)
            SELECT id, worker, started_at, statement_timestamp(), outcome, error, traceback
            FROM ended WHERE outcome <> 'deferred'
        ), total AS (
            INSERT INTO scheduler_attempttotal (hour, actor, outcome, attempts, seconds)
            SELECT date_trunc('hour', statement_timestamp(), 'UTC'), actor, outcome, count(*),
                sum(date_part('epoch', statement_timestamp() - started_at))
            FROM ended WHERE outcome <> 'deferred' GROUP BY actor, outcome
        )
        SELECT token FROM ended"""
    return {token for (token,) in _rows(sql, endings=_json(endings))}


def cancel(ids: Sequence[UUID]) -> int:
    return len(stop(ids))


def stop(ids: Sequence[UUID]) -> list[str]:
    """End those of the tasks that wait, and mark those that run. Returns the state of each."""
    # Constraints are first checked on the row as this statement's snapshot has it, which may hold a lease.
    sql = """
        WITH chosen AS MATERIALIZED (
            SELECT id, state = 'PROCESSING' AS runs, state IN ('SCHEDULED', 'ENQUEUED') AS waits
            FROM scheduler_task WHERE id = ANY(%(ids)s::uuid[]) ORDER BY id FOR NO KEY UPDATE)
        UPDATE scheduler_task AS task
        SET cancel_requested = true, state = CASE WHEN waits THEN 'CANCELLED' ELSE state END,
            token = CASE WHEN runs THEN token END, lease_until = CASE WHEN runs THEN lease_until END,
            finished_at = CASE WHEN waits THEN statement_timestamp() END,
            run_at = least(run_at, statement_timestamp())
        FROM chosen WHERE task.id = chosen.id AND (waits OR runs)
        RETURNING state"""
    return [state for (state,) in _rows(sql, ids=_array(ids))]


def is_cancel_requested(task: UUID, token: UUID) -> bool | None:
    """None if the token is no longer good."""
    sql = "SELECT cancel_requested FROM scheduler_task WHERE id = %(task)s AND token = %(token)s"
    return next((requested for (requested,) in _rows(sql, task=task, token=token)), None)


def hold(task: UUID, token: UUID) -> bool:
    """Check the token, and keep a rescue away until this transaction ends or sits idle for a lease."""
    sql = f"SELECT {LIMIT_IDLE_TIME} FROM scheduler_task WHERE id = %(task)s AND token = %(token)s FOR KEY SHARE"
    return bool(_rows(sql, task=task, token=token))


def mark_alone(task: UUID, token: UUID) -> None:
    sql = "UPDATE scheduler_task SET runs_alone = true WHERE id = %(task)s AND token = %(token)s"
    _rows(sql, task=task, token=token)


def lock_expired(limit: int, only: str | None) -> list[Expired]:
    """Runs whose lease ran out. After a restart of PostgreSQL, live workers get one lease to return."""
    sql = f"""
        SELECT id, token, actor, worker, runs_alone, {LIMIT_IDLE_TIME} FROM scheduler_task
        WHERE state = 'PROCESSING' AND lease_until < statement_timestamp() AND (%(only)s IS NULL OR id = %(only)s)
            AND pg_postmaster_start_time() < statement_timestamp() - make_interval(secs => %(lease)s)
        ORDER BY lease_until LIMIT %(limit)s FOR UPDATE SKIP LOCKED"""
    return [Expired(*row[:-1]) for row in _rows(sql, limit=limit, only=only)]


def promote(limit: int) -> None:
    """Make due tasks ready. Of the slots of one schedule that downtime left behind, only the last runs."""
    sql = """
        WITH due AS MATERIALIZED (
            SELECT id, run_at, CASE WHEN started_at IS NULL THEN schedule ELSE '' END AS schedule
            FROM scheduler_task WHERE state = 'SCHEDULED' AND run_at <= statement_timestamp()
            ORDER BY run_at LIMIT %(limit)s FOR NO KEY UPDATE SKIP LOCKED
        ), judged AS (
            SELECT id, schedule <> '' AND run_at < max(run_at) OVER slots
                AND min(run_at) OVER slots < statement_timestamp() - %(missed_after)s AS missed
            FROM due WINDOW slots AS (PARTITION BY schedule))
        UPDATE scheduler_task AS task
        SET state = CASE WHEN missed THEN 'CANCELLED' ELSE 'ENQUEUED' END,
            finished_at = CASE WHEN missed THEN statement_timestamp() END,
            progress_text = CASE WHEN missed THEN 'Missed. A later slot runs instead.' ELSE progress_text END
        FROM judged WHERE task.id = judged.id AND task.id = ANY(ARRAY(SELECT id FROM due))"""
    _rows(sql, limit=limit, missed_after=MISSED_AFTER)


def seconds_until_next_due() -> float | None:
    sql = """
        SELECT date_part('epoch', min(run_at) - statement_timestamp())
        FROM scheduler_task WHERE state = 'SCHEDULED'"""
    seconds: float | None = _rows(sql)[0][0]
    return seconds


def ready_counts() -> dict[str, int]:
    """How many tasks are ready in each queue that has any and is not paused."""
    sql = """
        SELECT queue, sum(tasks)::bigint FROM scheduler_taskcount
        WHERE state = 'ENQUEUED' AND queue NOT IN (SELECT name FROM scheduler_pausedqueue)
        GROUP BY queue HAVING sum(tasks) > 0"""
    return dict(_rows(sql))


def oldest_ready(queue: str, limit: int) -> list[Hint]:
    sql = f"""
        SELECT {HINT} FROM scheduler_task WHERE state = 'ENQUEUED' AND queue = %(queue)s
        ORDER BY run_at LIMIT %(limit)s"""
    return [Hint(*row) for row in _rows(sql, queue=queue, limit=limit)]


def prune(before: datetime, limit: int) -> int:
    sql = """
        WITH old AS (
            DELETE FROM scheduler_task WHERE id = ANY(ARRAY(
                SELECT id FROM scheduler_task
                WHERE state IN ('SUCCEEDED', 'CANCELLED') AND run_at < %(before)s AND finished_at < %(before)s
                LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
            RETURNING id
        ), attempts AS (DELETE FROM scheduler_attempt WHERE task_id = ANY(ARRAY(SELECT id FROM old)))
        SELECT count(*) FROM old"""
    return int(_rows(sql, before=before, limit=limit)[0][0])


def merge_totals() -> None:
    """Replace the appended rows of both totals by their sums."""
    sql = """
        WITH counts AS (DELETE FROM scheduler_taskcount RETURNING *), merged_counts AS (
            INSERT INTO scheduler_taskcount (queue, state, tasks)
            SELECT queue, state, sum(tasks) FROM counts GROUP BY queue, state HAVING sum(tasks) <> 0
        ), totals AS (
            DELETE FROM scheduler_attempttotal WHERE hour > statement_timestamp() - interval '2 hours' RETURNING *
        )
        INSERT INTO scheduler_attempttotal (hour, actor, outcome, attempts, seconds)
        SELECT hour, actor, outcome, sum(attempts), sum(seconds) FROM totals GROUP BY hour, actor, outcome"""
    _rows(sql)


def heartbeat(worker: Row, leader_seconds: float) -> bool:
    """Register the worker, take or renew the leader's lease if it can, and say whether it leads."""
    sql = """
        WITH seen AS (
            INSERT INTO scheduler_worker (name, host, pid, threads, queues)
            VALUES (%(name)s, %(host)s, %(pid)s, %(threads)s, %(queues)s)
            ON CONFLICT (name) DO UPDATE SET seen_at = statement_timestamp())
        INSERT INTO scheduler_leader AS leader (id, worker, lease_until)
        VALUES (true, %(name)s, statement_timestamp() + make_interval(secs => %(seconds)s))
        ON CONFLICT (id) DO UPDATE SET worker = excluded.worker, lease_until = excluded.lease_until
            WHERE leader.worker = excluded.worker OR leader.lease_until < statement_timestamp()
        RETURNING true"""
    return bool(_rows(sql, seconds=leader_seconds, **worker))
