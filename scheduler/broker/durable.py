"""The Dramatiq broker: a send is a row in the caller's transaction, and a wake-up when that commits.

django-dramatiq builds the broker and its middleware while the apps load, so neither can import a model.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import transaction
from dramatiq import Broker, Consumer, Message, Middleware, QueueJoinTimeout, QueueNotFound
from dramatiq.results import ResultBackend, Results

from scheduler.broker import builtin_middleware, groups
from scheduler.broker.results import TaskResults
from scheduler.broker.rows import NewTask, new_task
from scheduler.broker.storing import INSERT_BATCH, store
from scheduler.process.event_loop import outside_event_loop
from scheduler.store import queries

JOIN_POLL_SECONDS = 0.02


class DurableBroker(Broker):
    def __init__(self, middleware: list[Middleware], *, fail_fast_default: bool = True) -> None:
        self.fail_fast_default = fail_fast_default
        # For `join`: what made each dead letter, by its id. A worker process sets this to None, and keeps none.
        self.exceptions: dict[str, BaseException] | None = {}
        # The options that an actor has unless it, or its message, gives others.
        self.default_options: dict[str, Any] = {}
        self.consumer_factory: Callable[[str], Consumer] | None = None
        super().__init__(middleware=[*middleware, groups.DurableGroups(self)])

    def add_middleware(
        self,
        middleware: Middleware,
        *,
        before: type[Middleware] | None = None,
        after: type[Middleware] | None = None,
    ) -> None:
        """Stock middleware whose work the broker does itself only gives its settings, or that work would double."""
        if builtin_middleware.covers(type(middleware)):
            self.default_options |= builtin_middleware.defaults_of(middleware)
            self.actor_options |= middleware.actor_options
        elif builtin_middleware.covers(before or after) and not (before and after):
            super().add_middleware(middleware)
        else:
            super().add_middleware(middleware, before=before, after=after)

    def declare_queue(self, queue_name: str) -> None:
        """Unlike the stock broker, add no delay queue: a delay is a SCHEDULED row."""
        if queue_name not in self.queues:
            self.emit_before("declare_queue", queue_name)
            self.queues[queue_name] = None
            self.emit_after("declare_queue", queue_name)

    def consume(self, queue_name: str, prefetch: int = 1, timeout: int = 5000) -> Consumer:
        if not self.consumer_factory:
            raise RuntimeError("Only a dramatiq.Worker can consume, with TaskMiddleware to keep its leases.")
        return self.consumer_factory(queue_name)

    @outside_event_loop
    def enqueue(self, message: Message[Any], *, delay: int | None = None) -> Message[Any]:
        if sending := groups.being_sent.get():
            sending.tasks.append(self.prepare(message, delay, sending.workflow))
            return message
        return self.send_prepared([self.prepare(message, delay)])[0]

    @outside_event_loop
    def enqueue_many(
        self, messages: Iterable[Message[Any]], *, delay: int | None = None
    ) -> list[Message[Any]]:
        stored: list[Message[Any]] = []
        remaining = iter(messages)
        with transaction.atomic():
            while batch := [self.prepare(message, delay) for message in islice(remaining, INSERT_BATCH)]:
                stored += self.send_prepared(batch)
        return stored

    def prepare(
        self, message: Message[Any], delay: int | None, workflow: UUID | str | None = None
    ) -> NewTask:
        """The half of a send that needs no database. It raises whatever is wrong with the message."""
        self.emit_before("enqueue", message, delay)
        return new_task(message, delay, self.actors.get(message.actor_name), workflow)

    def send_prepared(self, tasks: Sequence[NewTask]) -> list[Message[Any]]:
        messages = store(tasks)
        for message, task in zip(messages, tasks, strict=True):
            self.emit_after("enqueue", message, task.delay)
        return messages

    def get_results_backend(self) -> ResultBackend:
        """The tasks' own rows, unless the project has set up a backend of its own."""
        return next((each.backend for each in self.middleware if isinstance(each, Results)), TaskResults())

    def flush(self, queue_name: str) -> None:
        """Delete the queue's waiting tasks and dead letters."""
        queries.flush(queue_name)

    def flush_all(self) -> None:
        for queue_name in self.queues:
            self.flush(queue_name)
        if self.exceptions:
            self.exceptions.clear()

    def join(self, queue_name: str, *, timeout: int | None = None, fail_fast: bool | None = None) -> None:
        """For tests: wait until each task of the queue has ended. A dead letter then raises, as on StubBroker."""
        if queue_name not in self.queues:
            raise QueueNotFound(queue_name)
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout / 1000)
        while queries.has_unfinished(queue_name):
            if time.monotonic() >= deadline:
                raise QueueJoinTimeout(queue_name)
            time.sleep(JOIN_POLL_SECONDS)
        must_raise = self.fail_fast_default if fail_fast is None else fail_fast
        if must_raise and (dead := queries.first_dead_letter(queue_name)):
            task_id, error = dead
            raise (self.exceptions or {}).get(task_id, RuntimeError(f"A task became a dead letter. {error}"))
