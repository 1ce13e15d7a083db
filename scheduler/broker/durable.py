"""The Dramatiq broker: a send is a row in the caller's transaction, and a hint to Redis on commit."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.timezone import is_aware
from dramatiq import Broker, Consumer, Message, Middleware

from scheduler.broker import ready_set
from scheduler.store import queries

INSERT_BATCH = 2_000
LONGEST_KEY = 500
# These options become columns of the task, and are left out of the stored message.
COLUMN_OPTIONS = ("idempotency_key", "no_overlap_key", "run_at", "schedule")
# Their middleware sends after the task has ended, outside any transaction, so a crash would lose them.
CHAINING_OPTIONS = ("pipe_target", "on_success", "on_failure", "on_retry_exhausted", "group_completion_uuid")


class DurableBroker(Broker):
    def __init__(self, middleware: list[Middleware]) -> None:
        super().__init__(middleware=middleware)
        self.consumer_factory: Callable[[str], Consumer] | None = None

    def declare_queue(self, queue_name: str) -> None:
        """Unlike the stock broker, add no delay queue: a delay is a SCHEDULED row."""
        if queue_name not in self.queues:
            self.emit_before("declare_queue", queue_name)
            self.queues[queue_name] = None
            self.emit_after("declare_queue", queue_name)

    def consume(self, queue_name: str, prefetch: int = 1, timeout: int = 5000) -> Consumer:
        if not self.consumer_factory:
            raise RuntimeError("Start workers with `jobmill rundramatiq`, which keeps their leases.")
        return self.consumer_factory(queue_name)

    def enqueue(self, message: Message[Any], *, delay: int | None = None) -> Message[Any]:
        return self._store([message], delay)[0]

    def enqueue_many(
        self, messages: Iterable[Message[Any]], *, delay: int | None = None
    ) -> list[Message[Any]]:
        stored: list[Message[Any]] = []
        remaining = iter(messages)
        with transaction.atomic():
            while batch := list(islice(remaining, INSERT_BATCH)):
                stored += self._store(batch, delay)
        return stored

    def _store(self, messages: Sequence[Message[Any]], delay: int | None) -> list[Message[Any]]:
        """Each message comes back with the id of its task, which is an older one's if a key was taken."""
        rows = [_row(message, delay) for message in messages]
        inserted = queries.insert(rows)
        if ready := [hint for hint in inserted.values() if hint]:
            transaction.on_commit(partial(ready_set.offer, ready))
        stored = []
        for message, row in zip(messages, rows, strict=True):
            if UUID(message.message_id) in inserted:
                stored.append(message)
            elif holder := queries.holder(row):
                stored.append(message.copy(message_id=str(holder)))
            else:  # The holder of the no-overlap key has just finished.
                stored += self._store([message], delay)
        return stored


def _row(message: Message[Any], delay: int | None) -> dict[str, Any]:
    options = dict(message.options)
    if any(options.get(name) for name in CHAINING_OPTIONS):
        raise ValueError("Pipelines and callbacks are not supported. Send the next task from the actor.")
    if "eta" in options:
        raise ValueError("The eta option is not supported. Give a delay, or run_at.")
    row = {name: options.pop(name, None) for name in COLUMN_OPTIONS}
    if row["run_at"] is not None and not (isinstance(row["run_at"], datetime) and is_aware(row["run_at"])):
        raise ValueError("run_at must be a datetime with a time zone.")
    for name in ("idempotency_key", "no_overlap_key"):
        key = row[name] = None if row[name] in (None, "") else str(row[name])
        if key and (len(key) > LONGEST_KEY or not key.isprintable()):
            raise ValueError(f"The {name} must be printable text of at most {LONGEST_KEY} characters.")
    return row | {
        "id": message.message_id,
        "actor": message.actor_name,
        "queue": message.queue_name,
        "schedule": row["schedule"] or "",
        "delay": (delay or 0) / 1000,
        "encoded_message": message._replace(options=options).encode().decode(),
    }
