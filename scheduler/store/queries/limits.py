"""Statements by which a claim keeps to the limits of its queue and actors. All run in one transaction."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from scheduler.store.allowances import LimitState
from scheduler.store.sql import LIMIT_IDLE_TIME, READY_OF_ACTOR, SORTS, as_json, fetch, fetch_value


def ready_actors(queue: str) -> list[str]:
    """The actors that have a ready task in the queue, found by one index probe each."""
    first = "SELECT actor FROM scheduler_task WHERE state = 'ENQUEUED' AND queue = %(queue)s"
    order = "ORDER BY actor, priority, run_at LIMIT 1"
    sql = f"""
        WITH RECURSIVE ready(name) AS (
            ({first} {order}) UNION ALL SELECT ({first} AND actor > name {order}) FROM ready WHERE name IS NOT NULL)
        SELECT name FROM ready WHERE name IS NOT NULL"""
    return [name for (name,) in fetch(sql, without=SORTS, queue=queue)]


def lock_limits(queue: str, actors: list[str]) -> list[LimitState]:
    """Claims under one limit take turns, so each sees what the one before has started."""
    sql = f"""
        SELECT id, scope, name, concurrency, rate, period, next_start_at, {LIMIT_IDLE_TIME} FROM scheduler_limit
        WHERE CASE scope WHEN 'queue' THEN name = %(queue)s ELSE name = ANY(%(actors)s::text[]) END
        ORDER BY id FOR NO KEY UPDATE"""
    return [LimitState(*row[:-1]) for row in fetch(sql, queue=queue, actors=actors)]


def running_counts() -> list[tuple[str, str, int]]:
    """How many tasks run, by queue and actor."""
    return fetch("SELECT queue, actor, count(*) FROM scheduler_task WHERE state = 'PROCESSING' GROUP BY 1, 2")


def database_time() -> datetime:
    now: datetime = fetch_value("SELECT clock_timestamp()")
    return now


def lock_first_ready(queue: str, most_by_actor: Mapping[str, int], count: int) -> list[tuple[UUID, str]]:
    """The ids and actors of the queue's first tasks, with no more of an actor than is allowed."""
    sql = f"""
        SELECT priority, run_at, id, name FROM json_to_recordset(%(allowed)s) AS (name text, most int),
            LATERAL (SELECT id, priority, run_at {READY_OF_ACTOR} LIMIT most FOR NO KEY UPDATE SKIP LOCKED) AS first
        WHERE NOT EXISTS(SELECT FROM scheduler_pausedqueue AS paused WHERE paused.name = %(queue)s)"""
    allowed = as_json([{"name": name, "most": most} for name, most in most_by_actor.items()])
    return [row[2:] for row in sorted(fetch(sql, without=SORTS, queue=queue, allowed=allowed))[:count]]


def set_next_start(limit: int, moment: datetime) -> None:
    fetch(
        "UPDATE scheduler_limit SET next_start_at = %(moment)s WHERE id = %(limit)s",
        limit=limit,
        moment=moment,
    )
