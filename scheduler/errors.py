"""Exceptions by which an actor and the scheduler tell each other how a run ends."""

from dramatiq.middleware import Interrupt


class Defer(Exception):
    """Raise it to run again later, without using an attempt or holding a thread."""

    def __init__(self, seconds: float, reason: str = "") -> None:
        super().__init__(seconds, reason)
        self.seconds = seconds
        self.reason = reason


class Fail(Exception):
    """Raise it to become a dead letter at once, when another attempt cannot help."""


class Cancelled(Interrupt):
    """Someone cancelled this task. Like Dramatiq's interrupts, it passes `except Exception`."""


class LeaseLost(Interrupt):
    """This run was given up for dead, so the task is no longer its to write for."""


class AlreadyRunning(Exception):
    """Another process is running the task that holds this no-overlap key."""
