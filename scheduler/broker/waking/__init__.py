"""Tells workers that a queue has work. They claim it from PostgreSQL, so a wake-up carries nothing else.

To add a way of waking, subclass `Waker` in a module beside this one, and name it in `settings.TASK_WAKER`.
"""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

# The leader waits on this name between its sweeps, to hear of a task that falls due before the next one.
SWEEP = "jobmill-sweep"
# After a failure, senders do not wait for the broker again for this long.
QUIET_SECONDS = 8


class Waker(ABC):
    """A wake-up may be lost, repeated or late, since the leader repeats it for as long as tasks are ready.

    One instance serves all the threads of a process. Any exception means that the broker is away.
    """

    name: str
    # By how many seconds `wait` may overrun. Shorter waits are slept instead.
    overrun = 0.0

    @abstractmethod
    def wake(self, queue: str) -> None:
        """Wake at least one worker of the queue, or the next that waits. That one wakes another if need be."""

    @abstractmethod
    def wait(self, queue: str, seconds: float) -> bool:
        """Block until a wake-up comes, which gives True, or for that long, which is a second at most."""

    @abstractmethod
    def check(self) -> None:
        """Raise unless the broker answers."""


class _Outage:
    is_ongoing = False
    quiet_until = 0.0

    def note(self, error: Exception) -> None:
        if not self.is_ongoing:
            logger.warning(
                "%s is away (%s). Tasks are stored, and workers poll for them.", waker().name, error
            )
        self.is_ongoing, self.quiet_until = True, time.monotonic() + QUIET_SECONDS

    def clear(self) -> None:
        if self.is_ongoing:
            logger.info("%s is back.", waker().name)
        self.is_ongoing, self.quiet_until = False, 0.0


outage = _Outage()


@cache
def waker() -> Waker:
    chosen: Waker = import_string(settings.TASK_WAKER)()
    return chosen


def wake(queues: Iterable[str]) -> None:
    """It never raises, since the tasks are safe in PostgreSQL either way."""
    if time.monotonic() < outage.quiet_until:
        return
    try:
        for queue in queues:
            waker().wake(queue)
            outage.clear()
    except Exception as error:
        outage.note(error)


def wake_on_commit(queues: set[str]) -> None:
    if queues:
        transaction.on_commit(lambda: wake(queues))


def wait(queue: str, seconds: float) -> bool:
    """Wait at most that long, and say whether to look for work. While the broker is away, this is a poll."""
    started = time.monotonic()
    if (blocking := min(seconds - waker().overrun, 1)) <= 0:
        time.sleep(max(0, seconds))
        return False
    try:
        is_woken = waker().wait(queue, blocking)
    except Exception as error:
        outage.note(error)
        time.sleep(max(0, started + blocking - time.monotonic()))
        return True
    outage.clear()
    return is_woken


def is_up() -> bool:
    try:
        waker().check()
    except Exception:
        return False
    return True
