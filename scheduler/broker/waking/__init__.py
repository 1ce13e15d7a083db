"""Tells workers that a queue has work. They claim it from PostgreSQL, so a wake-up carries nothing else.

To add a broker, list it in `scheduler.broker.address`, and give it a module here whose `open_waker` returns a
`Waker`. With `relay.py`, that takes only a `Link`.
"""

import atexit
import logging
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction

from scheduler.broker import address
from scheduler.broker.waking.interface import Waker

logger = logging.getLogger(__name__)

# The leader waits on this name between its sweeps, to hear of a task that falls due before the next one.
SWEEP = "jobmill-sweep"
# After a failure, senders do not wait for the broker again for this long.
QUIET_SECONDS = 8
# A broker that takes longer to answer a check counts as away. Prometheus gives a scrape ten seconds.
CHECK_SECONDS = 6


class _Outage:
    is_ongoing = False
    quiet_until = 0.0

    def note(self, error: Exception) -> None:
        if not self.is_ongoing:
            logger.warning(
                "%s is away (%s). Tasks are stored, and workers poll for them.", _name(), _in_words(error)
            )
        self.is_ongoing, self.quiet_until = True, time.monotonic() + QUIET_SECONDS

    def clear(self) -> None:
        if self.is_ongoing:
            logger.info("%s is back.", _name())
        self.is_ongoing, self.quiet_until = False, 0.0


outage = _Outage()
_opened: list[Waker] = []


def chosen() -> address.Address:
    """The broker in use."""
    return address.parse(settings.BROKER_URL or settings.REDIS_URL)


def waker() -> Waker:
    """Threads that start together may each make one. All use the first, and the others never connect."""
    if not _opened:
        broker = chosen()
        address.require_client(broker.kind)
        _opened.append(import_module(f"{__name__}.{broker.kind.key}").open_waker(broker))
    return _opened[0]


def close() -> None:
    """The next use opens the broker that the settings then name."""
    while _opened:
        _opened.pop().close()


atexit.register(close)
# A forked child has none of its parent's threads, and must not share its connections.
os.register_at_fork(after_in_child=_opened.clear)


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


class Health(NamedTuple):
    broker: address.Address
    # Why it does not answer. It holds no secret.
    error: str

    @property
    def is_up(self) -> bool:
        return not self.error

    def summary(self) -> str:
        place = f" at {self.broker.shown}" if self.broker.shown else ""
        return f"{self.broker.kind.name}{place}, {'answering' if self.is_up else 'not answering'}"

    def as_json(self) -> dict[str, Any]:
        kind = self.broker.kind
        named = {"kind": kind.key, "name": kind.name, "address": self.broker.shown or None}
        return named | {"up": self.is_up, "error": self.error or None}


def health() -> Health:
    """Asked in a thread, since a broker that has frozen may hold its client for much longer."""
    answer: SimpleQueue[str] = SimpleQueue()
    with suppress(
        Exception
    ):  # Importing the client is not the broker's time. The thread reports any failure.
        waker()

    def ask() -> None:
        try:
            waker().check()
        except Exception as error:
            answer.put(_in_words(error))
        else:
            answer.put("")

    threading.Thread(target=ask, name="Checking the broker", daemon=True).start()
    try:
        return Health(chosen(), answer.get(timeout=CHECK_SECONDS))
    except Empty:
        return Health(chosen(), f"No answer came in {CHECK_SECONDS} s")


def is_up() -> bool:
    return health().is_up


def _name() -> str:
    kind = chosen().kind
    return "PostgreSQL's LISTEN" if kind == address.POSTGRES else kind.name


def _in_words(error: Exception) -> str:
    return " ".join(chosen().without_secrets(str(error) or repr(error)).split()).rstrip(".")
