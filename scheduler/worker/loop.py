"""A thread that repeats one step, and outlasts the servers' outages."""

import logging
import threading
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection
from redis import RedisError

logger = logging.getLogger(__name__)

OUTAGES = (InterfaceError, OperationalError, RedisError)
PAUSE_AFTER_ERROR = 0.5


class FailureLog:
    """Logs a failure once for as long as it lasts, and drops the connection that it may have broken."""

    def __init__(self, activity: str) -> None:
        self.activity = activity
        self.ongoing: type[Exception] | None = None

    def note(self, error: Exception) -> None:
        connection.close()
        if type(error) is not self.ongoing:
            self.ongoing = type(error)
            server = "Redis" if isinstance(error, RedisError) else "PostgreSQL"
            if isinstance(error, OUTAGES):
                logger.warning("%s waits for %s: %s", self.activity, server, " ".join(str(error).split()))
            else:
                logger.error("%s failed, and will try again.", self.activity, exc_info=error)

    def clear(self) -> None:
        if self.ongoing:
            self.ongoing = None
            logger.info("%s works again.", self.activity)


class Loop(threading.Thread):
    """`step` returns the seconds to wait before the next one."""

    def __init__(self, activity: str, step: Callable[[], float], *, first_wait: float = 0) -> None:
        super().__init__(name=activity, daemon=True)
        self.step = step
        self.first_wait = first_wait
        self.stopped = threading.Event()

    def run(self) -> None:
        failures = FailureLog(self.name)
        wait = self.first_wait
        while not self.stopped.wait(wait):
            try:
                wait = self.step()
            except Exception as error:
                failures.note(error)
                wait = PAUSE_AFTER_ERROR
            else:
                failures.clear()
        connection.close()

    def stop(self) -> None:
        self.stopped.set()
        if self.is_alive():
            self.join(timeout=2)
