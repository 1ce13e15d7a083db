"""How many tasks more workers could start, which is what an autoscaler should follow."""

from collections import Counter
from datetime import datetime

from django.db.models import Count

from scheduler.models import Limit, Task
from scheduler.process.registry import URGENT_QUEUES
from scheduler.store.allowances import LimitState
from scheduler.store.counts import QueueStats
from scheduler.store.states import State


def due_by_pool(queues: list[QueueStats], now: datetime) -> dict[str, int]:
    """Under a limit, only as many tasks count as it would let start now."""
    rows = Limit.objects.values_list(*LimitState._fields)
    limits = {(limit.scope, limit.name): limit for limit in map(LimitState._make, rows)}
    held = _held_by_actors([limit for limit in limits.values() if limit.scope == Limit.Scope.ACTOR], now)
    due = {"urgent": 0, "bulk": 0}
    for queue in (each for each in queues if not each.paused):
        ready = max(0, queue.tasks[State.ENQUEUED] - held[queue.name])
        if limit := limits.get((Limit.Scope.QUEUE, queue.name)):
            ready = limit.allowance(ready, queue.tasks[State.PROCESSING], now)
        due["urgent" if queue.name in URGENT_QUEUES else "bulk"] += ready
    return due


def _held_by_actors(limits: list[LimitState], now: datetime) -> Counter[str]:
    """How many ready tasks these limits hold back, by queue."""
    held: Counter[str] = Counter()
    for limit in limits:
        tasks = Task.objects.filter(actor=limit.name)
        running = tasks.filter(state=State.PROCESSING).count()
        for queue, ready in (
            tasks.filter(state=State.ENQUEUED).values_list("queue").annotate(ready=Count("*"))
        ):
            held[queue] += ready - limit.allowance(ready, running, now)
    return held
