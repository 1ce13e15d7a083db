"""Statements of the heartbeat, and of the leader's sweep."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from scheduler.recurrence import MISSED_AFTER
from scheduler.store.sql import LIMIT_IDLE_TIME, Row, fetch, fetch_value


class Expired(NamedTuple):
    id: UUID
    token: UUID
    actor: str
    worker: str
    runs_alone: bool
    crashes: int = 0
    claimed_ahead: bool = False
    attempt: int = 1
    workflow: UUID | None = None
    # Given only if the task is in a workflow.
    encoded_message: str | None = None


_EXPIRED = f"""
    id, token, actor, worker, runs_alone, crashes, claimed_ahead, attempts, workflow,
    CASE WHEN workflow IS NOT NULL THEN encoded_message END, {LIMIT_IDLE_TIME}"""


def heartbeat(worker: Row, leader_seconds: float) -> bool:
    """Register the worker, take or renew the leader's lease if it can, and say whether it leads."""
    # Behind a pooler the two pids differ, and the server's process says nothing about this worker.
    sql = """
        WITH seen AS (
            INSERT INTO scheduler_worker (name, host, pid, threads, queues, backend_pid)
            VALUES (%(name)s, %(host)s, %(pid)s, %(threads)s, %(queues)s,
                CASE WHEN pg_backend_pid() = %(backend_pid)s THEN pg_backend_pid() END)
            ON CONFLICT (name) DO UPDATE SET seen_at = clock_timestamp(), backend_pid = excluded.backend_pid)
        INSERT INTO scheduler_leader AS leader (id, worker, lease_until)
        VALUES (true, %(name)s, statement_timestamp() + make_interval(secs => %(seconds)s))
        ON CONFLICT (id) DO UPDATE SET worker = excluded.worker, lease_until = excluded.lease_until
            WHERE leader.worker = excluded.worker OR leader.lease_until < statement_timestamp()
        RETURNING true"""
    connection.ensure_connection()
    return bool(
        fetch(sql, seconds=leader_seconds, backend_pid=connection.connection.info.backend_pid, **worker)
    )


def unregister(worker: str) -> None:
    """Remove the worker, and its lease as the leader."""
    sql = """
        WITH leader AS (DELETE FROM scheduler_leader WHERE worker = %(worker)s)
        DELETE FROM scheduler_worker WHERE name = %(worker)s"""
    fetch(sql, worker=worker)


def forget_silent_workers() -> None:
    fetch(
        "DELETE FROM scheduler_worker WHERE seen_at < statement_timestamp() - make_interval(secs => 4 * %(lease)s)"
    )


def lock_runs_of(worker: str) -> list[Expired]:
    sql = f"""
        SELECT {_EXPIRED} FROM scheduler_task
        WHERE state = 'PROCESSING' AND worker = %(worker)s FOR UPDATE SKIP LOCKED"""
    return [Expired(*row[:-1]) for row in fetch(sql, worker=worker)]


def lock_expired(limit: int, only: str | None, *, disconnected_seconds: float | None = None) -> list[Expired]:
    """Runs whose lease ran out, or whose worker has been both silent and disconnected for those seconds.

    A worker that is merely paused keeps its connection, and so its whole lease. After a restart of PostgreSQL,
    live workers get one lease to return.
    """
    sql = f"""
        SELECT {_EXPIRED} FROM scheduler_task
        WHERE state = 'PROCESSING' AND (%(only)s IS NULL OR id = %(only)s)
            AND pg_postmaster_start_time() < statement_timestamp() - make_interval(secs => %(lease)s)
            AND (lease_until < statement_timestamp()
                OR lease_until < statement_timestamp() + make_interval(secs => %(lease)s - %(silence)s)
                AND worker IN (
                    SELECT name FROM scheduler_worker
                    WHERE seen_at < statement_timestamp() - make_interval(secs => %(silence)s)
                        AND NOT EXISTS(SELECT FROM pg_stat_get_activity(coalesce(backend_pid, 0)))))
        ORDER BY lease_until LIMIT %(limit)s FOR UPDATE SKIP LOCKED"""
    return [Expired(*row[:-1]) for row in fetch(sql, limit=limit, only=only, silence=disconnected_seconds)]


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
    fetch(sql, limit=limit, missed_after=MISSED_AFTER)


def seconds_until_next_due() -> float | None:
    sql = """
        SELECT date_part('epoch', min(run_at) - statement_timestamp())
        FROM scheduler_task WHERE state = 'SCHEDULED'"""
    seconds: float | None = fetch_value(sql)
    return seconds


def ready_counts() -> dict[str, int]:
    """How many tasks are ready in each queue that has any and is not paused."""
    sql = """
        SELECT queue, sum(tasks)::bigint FROM scheduler_taskcount
        WHERE state = 'ENQUEUED' AND queue NOT IN (SELECT name FROM scheduler_pausedqueue)
        GROUP BY queue HAVING sum(tasks) > 0"""
    return dict(fetch(sql))


def prune(before: datetime, limit: int) -> int:
    """Delete old tasks with their attempts. One whose result was promised for longer stays until then."""
    sql = """
        WITH old AS (
            DELETE FROM scheduler_task WHERE id = ANY(ARRAY(
                SELECT id FROM scheduler_task
                WHERE state IN ('SUCCEEDED', 'CANCELLED') AND run_at < %(before)s AND finished_at < %(before)s
                    AND (result_expires_at > statement_timestamp()) IS NOT TRUE
                LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
            RETURNING id
        ), attempts AS (DELETE FROM scheduler_attempt WHERE task_id = ANY(ARRAY(SELECT id FROM old)))
        SELECT count(*) FROM old"""
    return int(fetch_value(sql, before=before, limit=limit))
