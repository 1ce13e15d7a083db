"""Counts that stay quick with millions of tasks."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Max, Sum
from django.db.models.functions import Now

from scheduler.broker.registry import declared_queues
from scheduler.models import Leader, PausedQueue, Task, TaskCount, Worker
from scheduler.store.states import State


@dataclass
class QueueStats:
    name: str
    paused: bool = False
    tasks: dict[str, int] = field(default_factory=lambda: dict.fromkeys(State.values, 0))
    oldest_ready_at: datetime | None = None


def task_counts() -> dict[str, int]:
    """The number of tasks in each state."""
    counts = TaskCount.objects.values_list("state").annotate(Sum("tasks"))
    return dict.fromkeys(State.values, 0) | dict(counts)


def queue_stats() -> list[QueueStats]:
    """Every queue that an actor declares, that holds tasks or that is paused. Three queries."""
    counts = list(TaskCount.objects.values_list("queue", "state").annotate(Sum("tasks")))
    paused = set(PausedQueue.objects.values_list("name", flat=True))
    names = sorted(declared_queues() | paused | {queue for queue, _, tasks in counts if tasks})
    queues = {name: QueueStats(name, name in paused) for name in names}
    for queue, state, tasks in counts:
        if tasks:
            queues[queue].tasks[state] = tasks
    ready = Task.objects.filter(state=State.ENQUEUED).order_by("run_at").values_list("queue", "run_at")
    oldest = [ready.filter(queue=name)[:1] for name in names]
    for queue, run_at in oldest[0].union(*oldest[1:], all=True):
        queues[queue].oldest_ready_at = run_at
    return list(queues.values())


def workers_by_queue() -> Counter[str]:
    """How many live worker processes serve each queue."""
    served = Worker.objects.live().values_list("queues", flat=True)
    return Counter(queue for queues in served for queue in queues)


def leader_name() -> str | None:
    return Leader.objects.filter(lease_until__gt=Now()).values_list("worker", flat=True).first()


def last_tick_at() -> datetime | None:
    """When a scheduler last sent a tick, whether or not a worker has run it."""
    latest: datetime | None = Task.objects.filter(actor="tick").aggregate(at=Max("run_at"))["at"]
    return latest
