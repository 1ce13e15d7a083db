"""Makes `dramatiq.group.run` send all of its members or none.

Dramatiq enqueues them one by one, and tells the broker nothing of the group unless it has a callback. There is
no hook for this, so the method is wrapped. On any other broker it does what it did.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any
from uuid import UUID, uuid4

import dramatiq
from django.db import transaction
from dramatiq.middleware import GroupCallbacks

from scheduler.broker.rows import NewTask, new_task
from scheduler.process.event_loop import outside_event_loop
from scheduler.store import queries


@dataclass
class Sending:
    workflow: UUID = field(default_factory=uuid4)
    tasks: list[NewTask] = field(default_factory=list)


being_sent: ContextVar[Sending | None] = ContextVar("group_being_sent", default=None)


class DurableGroups(GroupCallbacks):
    """`group.run` looks for this class, and asks its backend to store how many members the group has."""

    is_durable = True

    def __init__(self, broker: Any) -> None:
        self.send_prepared: Callable[[list[NewTask]], object] = broker.send_prepared
        self.rate_limiter_backend: Any = self
        self.barrier_ttl = 0

    def add(self, key: str, value: int, ttl: int) -> bool:
        queries.open_group(key, value)
        return True

    def after_process_message(self, *args: Any, **kwargs: Any) -> None:
        """A member is counted when its ending is stored, not here."""


_stock_run = dramatiq.group.run


@wraps(_stock_run)
def _run(group: dramatiq.group, *, delay: int | None = None) -> dramatiq.group:
    durable = next((each for each in group.broker.middleware if isinstance(each, DurableGroups)), None)
    if durable is None or being_sent.get():
        _stock_run(group, delay=delay)
    else:
        _send_whole(group, delay, durable)
    return group


@outside_event_loop
def _send_whole(group: dramatiq.group, delay: int | None, durable: DurableGroups) -> None:
    for callback in group.completion_callbacks:  # A fault in one is raised now, not when the group completes.
        message: dramatiq.Message[Any] = dramatiq.Message(**callback)
        new_task(message, None, None, None)
    sending = Sending()
    with transaction.atomic():
        token = being_sent.set(sending)
        try:
            _stock_run(group, delay=delay)
        finally:
            being_sent.reset(token)
        durable.send_prepared(sending.tasks)


dramatiq.group.run = _run  # type: ignore[method-assign]
