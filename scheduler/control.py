"""What operators and programs do to tasks and queues."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, NamedTuple, cast
from uuid import UUID

import dramatiq
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from scheduler.broker import waking
from scheduler.broker.durable import DurableBroker
from scheduler.models import Limit, PausedQueue, Task
from scheduler.process.event_loop import outside_event_loop
from scheduler.store import queries
from scheduler.store.states import UNFINISHED, State
from scheduler.workflows.finishing import cancel_what_waits_on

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


@outside_event_loop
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


@outside_event_loop
def dismiss(tasks: Tasks) -> int:
    """Cancel dead letters whose work is no longer needed. They keep their error and their attempts."""
    return _end_dead_letters(tasks, lambda batch: batch.update(state=State.CANCELLED))


@outside_event_loop
def discard(tasks: Tasks) -> int:
    """Delete dead letters, with their attempts."""
    return _end_dead_letters(tasks, lambda batch: batch.only("pk").delete())


def cancel(tasks: Tasks) -> int:
    """Cancel waiting tasks now, running ones at their next progress report, and whatever waits on either."""
    return sum(stop(tasks))


@outside_event_loop
def stop(tasks: Tasks) -> Stopped:
    """Like `cancel`, but it tells the tasks that have ended from those that were only asked to stop."""
    ids = list(_select(tasks).filter(state__in=UNFINISHED).values_list("pk", flat=True))
    states = []
    # One long statement would keep running tasks locked, and their leases from being renewed.
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            changed = queries.stop(ids[start : start + BATCH])
            cancelled = (task for task in changed if task.state == State.CANCELLED)
            cancel_what_waits_on(
                (task.encoded_message, task.workflow) for task in cancelled if task.encoded_message
            )
        states += [task.state for task in changed]
    return Stopped(states.count(State.CANCELLED), states.count(State.PROCESSING))


@outside_event_loop
def expedite(task: UUID | str) -> None:
    """Make a task that waits for its time ready now."""
    if _select(task).filter(state=State.SCHEDULED).update(state=State.ENQUEUED, run_at=Now()):
        waking.wake_on_commit(set(_select(task).values_list("queue", flat=True)))


def pause_queue(name: str) -> None:
    """Running tasks finish, and no other starts until the queue is resumed."""
    PausedQueue.objects.bulk_create([PausedQueue(name=name)], ignore_conflicts=True)


def resume_queue(name: str) -> None:
    if PausedQueue.objects.filter(name=name).delete()[0]:
        waking.wake_on_commit({name})


def set_limit(
    *,
    actor: str = "",
    queue: str = "",
    concurrency: int | None = None,
    rate: int | None = None,
    period: timedelta = timedelta(seconds=1),
) -> Limit:
    """Limit an actor or a queue across all workers, in place of any limit that it had. Raises ValidationError."""
    values = {"concurrency": concurrency, "rate": rate, "period": period}
    subject = _subject(actor, queue)
    limit = Limit.objects.filter(**subject).first() or Limit(**subject)
    vars(limit).update(values)
    limit.full_clean()
    limit.save()
    return limit


def remove_limit(*, actor: str = "", queue: str = "") -> bool:
    """False if it had none."""
    return bool(Limit.objects.filter(**_subject(actor, queue)).delete()[0])


def _subject(actor: str, queue: str) -> dict[str, str]:
    if bool(actor) == bool(queue):
        raise ValidationError("Give either an actor or a queue.")
    return {"scope": Limit.Scope.ACTOR if actor else Limit.Scope.QUEUE, "name": actor or queue}


def _end_dead_letters(tasks: Tasks, end: Callable[[QuerySet[Task]], object]) -> int:
    """They can no longer be retried, so the steps that wait on them are cancelled."""
    dead = _select(tasks).filter(state=State.FAILED)
    ended = 0
    while True:
        with transaction.atomic():
            if not (ids := list(dead.select_for_update(of=["self"]).values_list("pk", flat=True)[:BATCH])):
                return ended
            batch = Task.objects.filter(pk__in=ids)
            cancel_what_waits_on(
                batch.filter(workflow__isnull=False).values_list("encoded_message", "workflow")
            )
            end(batch)
        ended += len(ids)


def _work_of(task: Task) -> tuple[object, ...]:
    return task.actor, task.workflow, task.message.args, task.message.kwargs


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
