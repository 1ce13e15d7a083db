"""Claims tasks from a queue to which a limit applies, on the queue itself or on an actor that waits in it."""

import math
from typing import NamedTuple

from django.db import transaction

from scheduler.store import queries
from scheduler.store.allowances import LimitState
from scheduler.store.queries import limits


class LimitedClaims(NamedTuple):
    claims: list[queries.Claim]
    # When a rate lets the next task start. A concurrency gives no time: the end of a run wakes the queue.
    seconds_to_wait: float = math.inf


def claim_within_limits(queue: str, worker: str, count: int) -> LimitedClaims | None:
    """None if no limit applies any more."""
    with transaction.atomic():
        actors = limits.ready_actors(queue)
        if not (locked := limits.lock_limits(queue, actors)):
            return None
        running, now = limits.running_counts(), limits.database_time()
        most_by_actor = dict.fromkeys(actors, count)
        for limit in locked:
            busy = sum(tasks for its_queue, actor, tasks in running if _covers(limit, its_queue, actor))
            if limit.scope == "queue":
                count = limit.allowance(count, busy, now)
            else:
                most_by_actor[limit.name] = limit.allowance(count, busy, now)
        chosen = limits.lock_first_ready(queue, most_by_actor, count) if count else []
        claims = queries.claim([task for task, _ in chosen], worker) if chosen else []

        waits = []
        for limit in (limit for limit in locked if limit.rate):
            starts = sum(_covers(limit, queue, actor) for _, actor in chosen)
            next_start = limit.next_start_after(starts, now)
            if starts:
                limits.set_next_start(limit.id, next_start)
            if next_start > now:
                waits.append((next_start - now).total_seconds())
    return LimitedClaims(claims, min(waits, default=math.inf))


def _covers(limit: LimitState, queue: str, actor: str) -> bool:
    return limit.name == (queue if limit.scope == "queue" else actor)
