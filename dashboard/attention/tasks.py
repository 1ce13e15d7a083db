"""What keeps tasks from running, and the tasks that failed for good."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils.timesince import timesince

from dashboard.attention.concern import Concern, Kind
from scheduler.broker import address, waking
from scheduler.models import Schedule, Worker
from scheduler.process.registry import URGENT_QUEUES, actors
from scheduler.store import counts
from scheduler.store.states import State

LONGEST_SCHEDULER_SILENCE = timedelta(minutes=3)
LONGEST_ELECTION = timedelta(seconds=30)


def broker_down(health: waking.Health) -> Iterator[Concern]:
    if not health.is_up:
        broker = health.broker.kind
        kind = Kind.REDIS_DOWN if broker == address.REDIS else Kind.BROKER_DOWN
        title = (
            "Redis does not answer"
            if broker == address.REDIS
            else f"The broker, {broker.name}, does not answer"
        )
        cause = f"{health.error}. Tasks are safe in PostgreSQL, and workers poll for them."
        yield Concern(kind, title, cause, "jobmill status")


def missing_workers(queues: list[counts.QueueStats]) -> Iterator[Concern]:
    served = counts.workers_by_queue()
    if not served:
        yield Concern(Kind.NO_WORKER, "No worker is running", "Tasks wait until one starts.", "jobmill up")
        return
    for queue in queues:
        if not (ready := queue.tasks[State.ENQUEUED]):
            continue
        name, cause = queue.name, f"{ready:,} task{pluralize(ready, ' waits,s wait')} in it."
        if queue.paused:
            title = f"The queue {name} is paused"
            yield Concern(Kind.PAUSED_QUEUE, title, cause, f"jobmill tasks resume {name}", name)
        elif name not in served:
            title = f"No worker serves the queue {name}"
            yield Concern(Kind.UNSERVED_QUEUE, title, cause, f"jobmill rundramatiq --queues {name}", name)


def missing_leader(now: datetime) -> Iterator[Concern]:
    if (
        not counts.leader_name()
        and Worker.objects.live().filter(started_at__lt=now - LONGEST_ELECTION).exists()
    ):
        cause = "Delayed tasks, and those of dead workers, wait until one does. The workers' log says why."
        yield Concern(Kind.NO_LEADER, "No worker leads", cause, "jobmill status")


def silent_scheduler(now: datetime) -> Iterator[Concern]:
    ticked_at = counts.last_tick_at()
    if not ticked_at or now - ticked_at > LONGEST_SCHEDULER_SILENCE:
        last = f"Its last tick was {timesince(ticked_at, now)} ago" if ticked_at else "It has sent no tick"
        cause = f"{last}, so no feed is imported on time."
        yield Concern(Kind.SILENT_SCHEDULER, "The scheduler is silent", cause, "jobmill runscheduler")


def idle_schedules() -> Iterator[Concern]:
    """Imports and deliveries start from the schedules of the urgent queues, so a pause there stops them."""
    vital = [name for name, actor in actors().items() if actor.queue_name in URGENT_QUEUES]
    idle = Schedule.objects.filter(Q(paused=True, name__in=vital) | (Q(paused=False) & ~Q(error="")))
    for name, paused, error in idle.values_list("name", "paused", "error"):
        title = f"The schedule {name} {'is paused' if paused else 'creates no tasks'}"
        cause = "Its work waits until you resume it in the dashboard." if paused else error
        yield Concern(Kind.SCHEDULE, title, cause, "jobmill tasks list", name)


def dead_letters(queues: list[counts.QueueStats]) -> Iterator[Concern]:
    if failed := sum(queue.tasks[State.FAILED] for queue in queues):
        title = f"{failed:,} dead letter{pluralize(failed)}"
        cause = "A task that failed for good stays until you retry or discard it."
        yield Concern(Kind.DEAD_LETTERS, title, cause, "jobmill tasks list --state failed")
