"""Counts that stay quick with millions of tasks."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from scheduler.process.registry import actors, declared_queues
from scheduler.store.sql import fetch, fetch_value
from scheduler.store.states import State


@dataclass
class QueueStats:
    name: str
    paused: bool = False
    tasks: dict[str, int] = field(default_factory=lambda: dict.fromkeys(State.values, 0))
    oldest_ready_at: datetime | None = None


def task_counts() -> dict[str, int]:
    """The number of tasks in each state."""
    counts = fetch("SELECT state, sum(tasks)::bigint FROM scheduler_taskcount GROUP BY state")
    return dict.fromkeys(State.values, 0) | dict(counts)


def queue_stats() -> list[QueueStats]:
    """Every queue that an actor declares, that holds tasks or that is paused. Three queries."""
    counts = fetch(
        "SELECT queue, state, sum(tasks)::bigint FROM scheduler_taskcount GROUP BY 1, 2 HAVING sum(tasks) <> 0"
    )
    paused = {name for (name,) in fetch("SELECT name FROM scheduler_pausedqueue")}
    names = sorted(declared_queues() | paused | {queue for queue, _, _ in counts})
    queues = {name: QueueStats(name, name in paused) for name in names}
    for queue, state, tasks in counts:
        queues[queue].tasks[state] = tasks
    oldest = """
        SELECT name, (SELECT min(run_at) FROM scheduler_task WHERE state = 'ENQUEUED' AND queue = name)
        FROM unnest(%(names)s::text[]) AS name"""
    for queue, run_at in fetch(oldest, names=names):
        queues[queue].oldest_ready_at = run_at
    return list(queues.values())


def workers_by_queue() -> Counter[str]:
    """How many live worker processes serve each queue."""
    sql = """
        SELECT jsonb_array_elements_text(queues) FROM scheduler_worker
        WHERE seen_at > statement_timestamp() - make_interval(secs => %(lease)s)"""
    return Counter(queue for (queue,) in fetch(sql))


def leader_name() -> str | None:
    name: str | None = fetch_value(
        "SELECT worker FROM scheduler_leader WHERE lease_until > statement_timestamp()"
    )
    return name


def last_tick_at() -> datetime | None:
    """When a scheduler last sent a tick, whether or not a worker has run it."""
    latest: datetime | None = fetch_value("SELECT max(run_at) FROM scheduler_task WHERE actor = 'tick'")
    return latest


def known_names(scope: str) -> list[str]:
    """The names of all actors, or of all queues, for the scope "actor" or "queue"."""
    return sorted(actors()) if scope == "actor" else [queue.name for queue in queue_stats()]
