"""Stores new tasks in the caller's transaction, and wakes workers when it commits."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from dramatiq import Message

from scheduler.broker import waking
from scheduler.broker.rows import KEY_OPTIONS, NewTask
from scheduler.store import queries
from scheduler.store.encoding import decode_message, encode_message
from scheduler.store.states import WAITING

INSERT_BATCH = 2_000


def store(tasks: Sequence[NewTask]) -> list[Message[Any]]:
    """Each message comes back with the id of its task, which is an older one's if a key was taken."""
    messages = []
    for start in range(0, len(tasks), INSERT_BATCH):
        batch = tasks[start : start + INSERT_BATCH]
        inserted = queries.insert([task.row for task in batch])
        _wake_for(batch, inserted)
        fresh = set(inserted)
        for task in batch:
            messages.append(task.message if task.row["id"] in fresh else _store_after_conflict(task))
            fresh.discard(task.row["id"])  # The same message may be in the batch twice.
    return messages


def _store_after_conflict(task: NewTask) -> Message[Any]:
    row = task.row
    if any(row[name] for name in KEY_OPTIONS) and (holder := queries.holder(row | {"id": None})):
        return task.message.copy(message_id=str(holder))
    state = queries.state_of(row["id"])
    if state in WAITING and not row["workflow"]:
        return task.message
    if state is None:  # The holder of its key or id has just gone.
        return store([task])[0]
    try:
        with transaction.atomic():
            restarted = queries.run_again(row)
    except IntegrityError:  # Another sender has just taken its key.
        return store([task])[0]
    if not restarted:
        return store([_with_new_id(task)])[0]
    _wake_for([task], restarted)
    return task.message


def _with_new_id(task: NewTask) -> NewTask:
    """For one more run of a message whose task has not ended, as when an actor enqueues its own message."""
    new_id = uuid4()
    stored = decode_message(task.row["encoded_message"]).copy(message_id=str(new_id))
    row = task.row | {"id": new_id, "encoded_message": encode_message(stored)}
    return NewTask(task.message.copy(message_id=str(new_id)), task.delay, row)


def _wake_for(tasks: Sequence[NewTask], stored: dict[UUID, queries.ReadyTask | None]) -> None:
    queues = {ready.queue for ready in stored.values() if ready}
    delayed = (task.row for task in tasks if stored.get(task.row["id"], True) is None)
    if any(_seconds_until_due(row) < settings.TASK_SWEEP_SECONDS for row in delayed):
        queues.add(waking.SWEEP)
    waking.wake_on_commit(queues)


def _seconds_until_due(row: dict[str, Any]) -> float:
    return float(row["delay"] + ((row["run_at"] - timezone.now()).total_seconds() if row["run_at"] else 0))
