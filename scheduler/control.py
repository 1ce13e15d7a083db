"""What operators and programs do to tasks and queues."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple, cast
from uuid import UUID

import dramatiq
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from scheduler.broker import ready_set
from scheduler.broker.durable import DurableBroker
from scheduler.models import PausedQueue, Task
from scheduler.store import queries
from scheduler.store.states import UNFINISHED, State

OneTask = Task | dramatiq.Message[Any] | UUID | str
Tasks = QuerySet[Task] | Iterable[OneTask] | OneTask
BATCH = 2_000


class Stopped(NamedTuple):
    cancelled: int
    # Running tasks, which stop at their next progress report.
    asked: int


def send_many(
    messages: Iterable[dramatiq.Message[Any]], *, delay: timedelta | None = None
) -> list[dramatiq.Message[Any]]:
    """Send all the messages or none, in a few statements."""
    milliseconds = delay // timedelta(milliseconds=1) if delay else None
    return cast(DurableBroker, dramatiq.get_broker()).enqueue_many(messages, delay=milliseconds)


def retry(tasks: Tasks) -> int:
    """Give dead letters a fresh set of attempts, and return how many are dead letters no more.

    Only one task can hold a no-overlap key. A dead letter whose key is in use is dismissed if the holder does
    the same work, and otherwise stays as it is.
    """
    dead = _select(tasks).filter(state=State.FAILED)
    afresh = {"state": State.ENQUEUED, "run_at": Now(), "finished_at": None, "cancel_requested": False}
    afresh |= {"attempts": 0, "crashes": 0}
    retried = dead.filter(no_overlap_key=None).update(**afresh)
    for task in dead.order_by("-run_at"):
        try:
            with transaction.atomic():
                retried += Task.objects.filter(pk=task.pk, state=State.FAILED).update(**afresh)
        except IntegrityError:
            holders = Task.objects.filter(no_overlap_key=task.no_overlap_key, state__in=UNFINISHED)
            if any(_work_of(holder) == _work_of(task) for holder in holders):
                retried += dismiss(task)
    return retried


def dismiss(tasks: Tasks) -> int:
    """Cancel dead letters whose work is no longer needed. They keep their error and their attempts."""
    return _select(tasks).filter(state=State.FAILED).update(state=State.CANCELLED)


def discard(tasks: Tasks) -> int:
    """Delete dead letters, with their attempts."""
    dead = _select(tasks).filter(state=State.FAILED)
    discarded = 0
    while True:
        with transaction.atomic():
            batch = list(dead.select_for_update().values_list("pk", flat=True)[:BATCH])
            if not batch:
                return discarded
            Task.objects.filter(pk__in=batch).only("pk").delete()
        discarded += len(batch)


def cancel(tasks: Tasks) -> int:
    """Cancel waiting tasks now, and running ones at their next progress report."""
    return sum(stop(tasks))


def stop(tasks: Tasks) -> Stopped:
    """Like `cancel`, but it tells the tasks that have ended from those that were only asked to stop."""
    ids = list(_select(tasks).filter(state__in=UNFINISHED).values_list("pk", flat=True))
    # One long statement would keep running tasks locked, and their leases from being renewed.
    states = [
        state for start in range(0, len(ids), BATCH) for state in queries.stop(ids[start : start + BATCH])
    ]
    return Stopped(states.count(State.CANCELLED), states.count(State.PROCESSING))


def expedite(task: UUID | str) -> None:
    """Make a task that waits for its time ready now."""
    if _select(task).filter(state=State.SCHEDULED).update(state=State.ENQUEUED, run_at=Now()):
        ready = _select(task).values_list("queue", "pk", "run_at")
        offers = [queries.Hint(queue, pk, due.timestamp()) for queue, pk, due in ready]
        transaction.on_commit(lambda: ready_set.offer(offers))


def pause_queue(name: str) -> None:
    """Running tasks finish, and no other starts until the queue is resumed."""
    PausedQueue.objects.bulk_create([PausedQueue(name=name)], ignore_conflicts=True)


def resume_queue(name: str) -> None:
    PausedQueue.objects.filter(name=name).delete()


def _work_of(task: Task) -> tuple[object, ...]:
    return task.actor, task.message.args, task.message.kwargs


def _select(tasks: Tasks) -> QuerySet[Task]:
    if isinstance(tasks, QuerySet):
        query = tasks.query
        if not (
            query.is_sliced or query.combinator or query.distinct or query.group_by or query.values_select
        ):
            return tasks.order_by()
        # Django cannot filter, lock or update these. Their ids are read once, so that a slice does not move on.
        tasks = list(tasks.values_list("pk", flat=True))
    if isinstance(tasks, Task | dramatiq.Message | UUID | str):
        tasks = [tasks]
    return Task.objects.filter(pk__in=[_id_of(task) for task in tasks])


def _id_of(task: OneTask) -> UUID | str:
    if isinstance(task, dramatiq.Message):
        return task.message_id
    return task.pk if isinstance(task, Task) else task
