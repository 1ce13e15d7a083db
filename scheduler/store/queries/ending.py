"""Statements that end runs and tasks. Rows are locked in the order of their ids, so that two cannot deadlock."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from scheduler.store.queries.totals import ADD_TO_TOTALS
from scheduler.store.sql import WHOLE_TABLE_JOINS, Row, as_array, as_json, fetch


class Changed(NamedTuple):
    """A task as a statement left it."""

    queue: str
    state: str
    cancel_requested: bool
    workflow: UUID | None
    # Given only if other tasks may wait on this one, and it was asked to stop.
    encoded_message: str | None


_CHANGED = """
    queue, task.state, cancel_requested, workflow,
    CASE WHEN cancel_requested AND workflow IS NOT NULL THEN encoded_message END AS cancelled_message"""


def end_runs(endings: Sequence[Row]) -> dict[UUID, Changed]:
    """Record how runs ended, if their tokens are still good. Returns their tasks by token.

    A run that is `unstarted` keeps its place in the queue. The worker times a run itself, as the seconds that
    it `waited` after the claim and the `seconds` that it took, because its ending may be stored a little later.
    """
    sql = f"""
        WITH ending AS MATERIALIZED (
            SELECT run.*, run_at AS due, began, run.state = 'SCHEDULED' AND NOT cancel_requested AS returns,
                least(began + make_interval(secs => seconds), statement_timestamp()) AS ended
            FROM json_to_recordset(%(endings)s) AS run(
                id uuid, token uuid, outcome text, state text, delay float8, result text, result_seconds float8,
                error text, traceback text, done bigint, total bigint, text text, waited float8, seconds float8,
                unstarted bool, lost_ahead bool, message text)
            JOIN scheduler_task USING (id, token),
            LATERAL (SELECT least(started_at + make_interval(secs => coalesce(waited, 0)), statement_timestamp()))
                AS timed(began)
            ORDER BY id FOR NO KEY UPDATE OF scheduler_task
        ), ended AS (
            UPDATE scheduler_task AS task
            SET token = NULL, lease_until = NULL, runs_alone = false, claimed_ahead = lost_ahead IS TRUE,
                state = CASE WHEN returns AND delay = 0 THEN 'ENQUEUED' WHEN returns THEN 'SCHEDULED'
                    WHEN ending.state = 'SCHEDULED' THEN 'CANCELLED' ELSE ending.state END,
                run_at = CASE WHEN returns AND unstarted IS NOT TRUE
                    THEN statement_timestamp() + make_interval(secs => delay) ELSE least(run_at, started_at) END,
                started_at = CASE WHEN unstarted AND attempts = 1 AND crashes = 0 THEN NULL ELSE began END,
                finished_at = CASE WHEN NOT returns THEN ended END,
                attempts = attempts - (outcome IN ('crashed', 'deferred', 'interrupted'))::int,
                crashes = crashes + (outcome = 'crashed')::int,
                encoded_message = coalesce(message, encoded_message), encoded_result = result,
                result_expires_at = statement_timestamp() + make_interval(secs => result_seconds),
                error = CASE outcome WHEN 'deferred' THEN task.error ELSE coalesce(ending.error, '') END,
                progress_done = done, progress_total = total,
                progress_text = coalesce(CASE outcome WHEN 'deferred' THEN ending.error ELSE text END, '')
            FROM ending WHERE task.id = ending.id
            RETURNING ending.token, {_CHANGED},
                task.id, actor, worker, due, began, ended, seconds, outcome, ending.error, traceback
        ), attempt AS (
            INSERT INTO scheduler_attempt (task_id, worker, started_at, finished_at, outcome, error, traceback)
            SELECT id, worker, began, ended, outcome, coalesce(error, ''), coalesce(traceback, '')
            FROM ended WHERE outcome <> 'deferred'
        ), {ADD_TO_TOTALS}
        SELECT token, queue, state, cancel_requested, workflow, cancelled_message FROM ended"""
    rows = fetch(sql, without=WHOLE_TABLE_JOINS, endings=as_json(endings))
    return {row[0]: Changed(*row[1:]) for row in rows}


def stop(ids: Sequence[UUID]) -> list[Changed]:
    """Cancel those of the tasks that wait, and ask those that run to stop."""
    # Constraints are first checked on the row as this statement's snapshot has it, which may hold a lease.
    sql = f"""
        WITH chosen AS MATERIALIZED (
            SELECT id, state = 'PROCESSING' AS runs, state IN ('SCHEDULED', 'ENQUEUED') AS waits
            FROM scheduler_task WHERE id = ANY(%(ids)s::uuid[]) ORDER BY id FOR NO KEY UPDATE)
        UPDATE scheduler_task AS task
        SET cancel_requested = true, state = CASE WHEN waits THEN 'CANCELLED' ELSE state END,
            token = CASE WHEN runs THEN token END, lease_until = CASE WHEN runs THEN lease_until END,
            finished_at = CASE WHEN waits THEN statement_timestamp() END,
            run_at = least(run_at, statement_timestamp())
        FROM chosen WHERE task.id = chosen.id AND (waits OR runs)
        RETURNING {_CHANGED}"""
    return [Changed(*row) for row in fetch(sql, ids=as_array(ids))]


def flush(queue: str) -> None:
    """Delete the queue's waiting tasks and dead letters, with their attempts."""
    sql = """
        WITH flushed AS (
            DELETE FROM scheduler_task WHERE queue = %(queue)s AND state IN ('SCHEDULED', 'ENQUEUED', 'FAILED')
            RETURNING id)
        DELETE FROM scheduler_attempt WHERE task_id IN (SELECT id FROM flushed)"""
    fetch(sql, queue=queue)
