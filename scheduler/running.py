"""One run of a task, and what an actor can ask of it."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import dramatiq
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections, transaction
from dramatiq.middleware.threading import raise_thread_exception

from scheduler.errors import Cancelled, LeaseLost
from scheduler.process import logs
from scheduler.store import outcomes, queries
from scheduler.store.outcomes import Ending
from scheduler.store.states import Outcome, State

logger = logging.getLogger(__name__)

LARGEST_COUNT = 2**63 - 1

_current: ContextVar["Run | None"] = ContextVar("run", default=None)


class Run(dramatiq.MessageProxy):
    """A claimed message. Whoever first sets `ending` decides how it ended."""

    def __init__(self, claim: queries.Claim) -> None:
        super().__init__(dramatiq.Message.decode(claim.encoded_message.encode()))
        self.claim = claim
        actor = dramatiq.get_broker().actors.get(self.actor_name)
        self.rules = outcomes.DEFAULT_OPTIONS | (actor.options if actor else {}) | self.options
        self.progress: dict[str, Any] = {"done": None, "total": None, "text": ""}
        self.ending: Ending | None = None
        self.deadline = float("inf")
        self.interrupted_at: float | None = None
        self._thread: int | None = None
        self._lock = threading.Lock()
        self._in_callers_transaction = False

    def begin(self) -> None:
        refresh_connection()
        self._in_callers_transaction = connection.in_atomic_block
        _current.set(self)
        logs.context.set({"task": self.message_id, "actor": self.actor_name})
        self._thread = threading.get_ident()
        self.deadline = time.monotonic() + (self.rules["time_limit"] or float("inf")) / 1000

    def end(self, result: object, error: BaseException | None) -> None:
        with self._lock:
            self._thread = None
        if not self._in_callers_transaction:
            _drop_spoilt_connection(error)
        self.settle(self.ending_for(error) if error else outcomes.after_success(result))
        _current.set(None)
        logs.context.set({})

    def ending_for(self, error: BaseException) -> Ending:
        try:
            return outcomes.after_exception(error, self.claim.attempt, self.rules)
        except Exception as mistake:
            return outcomes.failed(f"Its retry options raised {mistake!r} on a {type(error).__name__}.")

    def settle(self, ending: Ending) -> None:
        if self.ending is None:
            self.ending = ending
            if ending.outcome == Outcome.FAILED:
                fate = "is a dead letter" if ending.state == State.FAILED else "will be retried"
                level = logging.ERROR if ending.state == State.FAILED else logging.WARNING
                with logs.log_context(task=self.message_id, actor=self.actor_name):
                    logger.log(
                        level,
                        "Attempt %d failed, and the task %s: %s",
                        self.claim.attempt,
                        fate,
                        ending.error,
                    )

    def interrupt(self, kind: type[BaseException]) -> None:
        """Raise `kind` in the actor's thread. A blocking call there delays it."""
        with self._lock:
            if self._thread and self.interrupted_at is None:
                self.interrupted_at = time.monotonic()
                raise_thread_exception(self._thread, kind)

    def as_row(self) -> dict[str, Any]:
        return {"id": self.claim.id, "token": self.claim.token, **self.progress}


def record(runs: Iterable[Run]) -> None:
    """Store the endings. That of a run whose task was rescued in the meantime is dropped."""
    ended = {run.claim.token: run.as_row() | vars(run.ending) for run in runs}
    for token in ended.keys() - queries.finish(list(ended.values())):
        logger.warning(
            "Task %s is no longer this worker's, so its ending here is dropped.", ended[token]["id"]
        )


def current_run() -> Run | None:
    return _current.get()


def report_progress(done: int, total: int | None = None, text: str = "") -> None:
    """Show how far the current task has got, and stop here if it was cancelled or given up for dead."""
    if run := current_run():
        total = None if total is None else _count(total)
        run.progress = {"done": _count(done), "total": total, "text": outcomes.escape_for_postgres(str(text), 500)}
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


def refresh_connection() -> None:
    """Let go of this thread's connection if it is broken or old, and have it tested before its next use."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def _count(number: int) -> int:
    # One number that PostgreSQL refuses would hold up every run that is stored in the same statement.
    return max(0, min(int(number), LARGEST_COUNT))


def _drop_spoilt_connection(error: BaseException | None) -> None:
    """An interrupt can leave a query half done, or a transaction open that would swallow later tasks' writes."""
    if connection.in_atomic_block or not isinstance(error, Exception | Cancelled | LeaseLost | None):
        connection.close()
        del connections[DEFAULT_DB_ALIAS]
