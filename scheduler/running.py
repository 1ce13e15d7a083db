"""What an actor can ask about the task that it is running."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection, transaction

from scheduler.errors import Cancelled, LeaseLost
from scheduler.process.event_loop import outside_event_loop
from scheduler.run import Run, current_run, record, refresh_connection
from scheduler.store import outcomes, queries

__all__ = ["Run", "current_run", "fenced", "record", "refresh_connection", "report_progress"]

LARGEST_COUNT = 2**63 - 1


@outside_event_loop
def report_progress(done: int, total: int | None = None, text: str = "") -> None:
    """Show how far the current task has got, and stop here if it was cancelled or given up for dead."""
    if run := current_run():
        total = None if total is None else _count(total)
        run.progress = {
            "done": _count(done),
            "total": total,
            "text": outcomes.escape_for_postgres(str(text), 500),
        }
        try:
            cancel_requested = queries.is_cancel_requested(run.claim.id, run.claim.token)
        except (InterfaceError, OperationalError):
            if connection.in_atomic_block:
                raise
            connection.close()  # A report is no reason to fail while PostgreSQL restarts.
            return
        if cancel_requested is None:
            raise LeaseLost
        if cancel_requested:
            raise Cancelled


@contextmanager
def fenced() -> Iterator[None]:
    """A transaction that runs only while the current run, if there is one, still holds its task."""
    with transaction.atomic():
        if (run := current_run()) and not queries.hold(run.claim.id, run.claim.token):
            raise LeaseLost
        yield


def _count(number: int) -> int:
    # One number that PostgreSQL refuses would hold up every run that is stored in the same statement.
    return max(0, min(int(number), LARGEST_COUNT))
