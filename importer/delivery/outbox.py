"""What waits to be sent to a target. The gate and the sender treat files and events alike through this."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from django.dispatch import Signal

from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Delivery, Target


class Outbox(Protocol):
    """A snapshot, good for one decision. While `probing` a blocked API, no retry waits for its time."""

    in_flight: set[str]  # The names whose request awaits its answer.
    retries: dict[str, datetime]  # When each name that has been tried may go again.
    problem: str  # Why the outbox cannot be read, if it cannot.

    def count(self) -> int: ...

    def is_empty(self) -> bool: ...

    def ready_at(self, now: datetime, *, probing: bool) -> datetime | None:
        """When something can next be sent, if the pace allows."""

    def urgent_at(self, now: datetime, *, probing: bool) -> datetime | None:
        """The same for what must not wait for the quota."""

    def next_delivery(
        self, now: datetime, *, probing: bool, after_failure: bool, urgent_only: bool
    ) -> Delivery | None:
        """The record whose turn it is. If it is `processing`, the caller claims and saves it."""

    def take(self, name: str) -> None:
        """Note that a request for this name is now in flight."""

    def first(self, most: int) -> list[tuple[str, str, bool]]:
        """What waits, in about the order of sending: each name, its event type, and whether it is urgent."""

    def why_idle(self) -> str: ...


# How to load the outbox for each `Target.unit`. Delivery knows no listing, so the layer that makes events
# adds its own loader here, and hears the signals below. Each signal has the argument `target`.
LOADERS: dict[str, Callable[[Target], Outbox]] = {"file": Backlog.load}

# Sent inside the transaction that saves the target, with `is_new` and `from_now`.
# A receiver may raise Refused.
target_saved = Signal()
# Sent by a command that delivers without workers, before it looks at what waits.
refresh_wanted = Signal()
# Sent with the gate locked, when an operator has asked for everything to be sent again.
history_forgotten = Signal()


def load(target: Target) -> Outbox:
    return LOADERS[target.unit](target)
