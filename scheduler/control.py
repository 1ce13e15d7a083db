"""What operators and programs do to tasks and queues."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, cast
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

Tasks = QuerySet[Task] | Iterable[UUID | str] | UUID | str
BATCH = 2_000


def send_many(
    messages: Iterable[dramatiq.Message[Any]], *, delay: timedelta | None = None
) -> list[dramatiq.Message[Any]]:
    """Send all the messages or none, in a few statements."""
    milliseconds = delay // timedelta(milliseconds=1) if delay else None
    return cast(DurableBroker, dramatiq.get_broker()).enqueue_many(messages, delay=milliseconds)


def retry(tasks: Tasks) -> int:
    """Give dead letters a fresh set of attempts. One whose no-overlap key is in use stays as it is."""
    dead = _select(tasks).filter(state=State.FAILED)
    afresh = {"state": State.ENQUEUED, "run_at": Now(), "finished_at": None, "cancel_requested": False}
    afresh |= {"attempts": 0, "crashes": 0}
    retried = dead.filter(no_overlap_key=None).update(**afresh)
    for pk in dead.order_by("-run_at").values_list("pk", flat=True):
        try:
            with transaction.atomic():
                retried += Task.objects.filter(pk=pk, state=State.FAILED).update(**afresh)
        except IntegrityError:
            continue
    return retried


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
    ids = list(_select(tasks).filter(state__in=UNFINISHED).values_list("pk", flat=True))
    # One long statement would keep running tasks locked, and their leases from being renewed.
    return sum(queries.cancel(ids[start : start + BATCH]) for start in range(0, len(ids), BATCH))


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


def _select(tasks: Tasks) -> QuerySet[Task]:
    if isinstance(tasks, QuerySet):
        return tasks.order_by()
    return Task.objects.filter(pk__in=[tasks] if isinstance(tasks, UUID | str) else list(tasks))
