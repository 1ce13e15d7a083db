"""One run of a task, from its claim to its stored ending."""

import logging
import math
import threading
import time
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, cast

import dramatiq
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from dramatiq.middleware.threading import raise_thread_exception

from scheduler.broker.durable import DurableBroker
from scheduler.broker.rows import CHAINING_OPTIONS
from scheduler.errors import Cancelled, LeaseLost
from scheduler.process import logs
from scheduler.store import outcomes, queries
from scheduler.store.encoding import decode_message
from scheduler.store.outcomes import Ending
from scheduler.store.states import Outcome, State
from scheduler.workflows import finishing
from scheduler.workflows.sequel import Sequel, note_retries, sequel_of

logger = logging.getLogger(__name__)

_current: ContextVar["Run | None"] = ContextVar("run", default=None)


class Run(dramatiq.MessageProxy):
    """A claimed message. Whoever first calls `settle` decides how it ended."""

    def __init__(self, claim: queries.Claim) -> None:
        message = decode_message(claim.encoded_message)
        super().__init__(message)
        vars(self).update(vars(message))  # The proxy's own forwarding of these is slow.
        note_retries(message, claim.attempt)
        broker = cast(DurableBroker, dramatiq.get_broker())
        actor = broker.actors.get(self.actor_name)
        self.claim = claim
        # The message's options, over the actor's, over the defaults.
        self.rules = (
            outcomes.DEFAULT_OPTIONS
            | broker.default_options
            | (actor.options if actor else {})
            | self.options
        )
        self.progress: dict[str, Any] = {}
        self.ending: Ending | None = None
        self.sequel = Sequel()
        # These times are on the monotonic clock.
        self.claimed_at = self.ready_at = time.monotonic()
        self.began_at: float | None = None
        self.ended_at: float | None = None
        self.interrupted_at: float | None = None
        self.deadline = math.inf
        self.is_limited = False
        self.is_inline = False
        self._thread: int | None = None
        self._lock = threading.Lock()
        self._in_callers_transaction = False

    def begin(self) -> None:
        """Call it in the thread that runs the actor."""
        self.began_at = time.monotonic()
        self._in_callers_transaction = not refresh_connection()
        _current.set(self)
        logs.context.set({"task": self.message_id, "actor": self.actor_name})
        self._thread = threading.get_ident()
        self.deadline = self.began_at + (self.rules["time_limit"] or math.inf) / 1000

    def end(self, result: object, error: BaseException | None, *, is_skipped: bool = False) -> None:
        with self._lock:
            self._thread = None
        if not self._in_callers_transaction:
            _drop_spoilt_connection(error)
        if error is not None:
            ending = self.ending_for(error)
        elif self.failed:
            ending = outcomes.after_message_fail(self._exception)
        else:
            ending = outcomes.after_success(result, self._seconds_to_store_result())
        self.settle(ending, result=result, error=error, is_skipped=is_skipped)
        _current.set(None)
        logs.context.set({})

    def ending_for(self, error: BaseException) -> Ending:
        rules = self.rules | {"throws": BaseException} if self.failed else self.rules
        try:
            return outcomes.after_exception(error, self.claim.attempt, rules)
        except Exception as mistake:
            return outcomes.failed(f"Its retry options raised {mistake!r} on a {type(error).__name__}.")

    def settle(
        self,
        ending: Ending,
        *,
        result: object = None,
        error: BaseException | None = None,
        is_skipped: bool = False,
    ) -> None:
        if self.ending is not None:
            return
        ended_at, sequel = time.monotonic(), Sequel(is_skipped=is_skipped)
        if not is_skipped and (ending.outcome == Outcome.FAILED or self._has_next_steps()):
            ending, sequel = sequel_of(self._message, self.claim, self.rules, ending, result, error)
        with self._lock:
            if self.ending is not None:
                return
            self.ended_at, self.sequel, self.ending = ended_at, sequel, ending
        if ending.outcome == Outcome.FAILED:
            self._report_failure(ending)

    def interrupt(self, kind: type[BaseException]) -> None:
        """Raise `kind` in the actor's thread. A blocking call there delays it."""
        with self._lock:
            if self._thread and self.interrupted_at is None:
                self.interrupted_at = time.monotonic()
                raise_thread_exception(self._thread, kind)

    def as_row(self) -> dict[str, Any]:
        row = {"id": self.claim.id, "token": self.claim.token, **self.progress}
        if self.began_at is not None:
            row["waited"] = round(self.began_at - self.claimed_at, 6)
        return row

    def as_ended(self) -> finishing.EndedRun:
        row = self.as_row() | cast(Ending, self.ending).as_row()
        if self.began_at is not None and self.ended_at is not None:
            row["seconds"] = round(self.ended_at - self.began_at, 6)
        elif self.claim.was_lost_ahead:
            row["lost_ahead"] = True
        if self.sequel.message_for_retry:
            row["message"] = self.sequel.message_for_retry
        message = self._message if self._has_next_steps() else None
        return finishing.EndedRun(row, message, self.sequel.tasks, self.sequel.is_skipped)

    def _has_next_steps(self) -> bool:
        return not (
            self.options.keys().isdisjoint(CHAINING_OPTIONS)
            and self.rules.keys().isdisjoint(CHAINING_OPTIONS)
        )

    def _seconds_to_store_result(self) -> float | None:
        if not self.rules.get("store_results"):
            return None
        ttl = self.rules.get("result_ttl")
        return float(ttl / 1000 if isinstance(ttl, int | float) else settings.TASK_RETENTION_DAYS * 86_400)

    def _report_failure(self, ending: Ending) -> None:
        # Dramatiq then calls the nack hooks of middleware for a dead letter, and the ack hooks for a retry.
        self.failed = ending.state == State.FAILED
        level, fate = (
            (logging.ERROR, "is a dead letter") if self.failed else (logging.WARNING, "will be retried")
        )
        with logs.log_context(task=self.message_id, actor=self.actor_name):
            logger.log(
                level, "Attempt %d failed, and the task %s: %s", self.claim.attempt, fate, ending.error
            )


def record(runs: Iterable[Run]) -> None:
    """Store the endings. That of a run whose task was rescued in the meantime is dropped."""
    ended = {run.claim.token: run.as_ended() for run in runs}
    for token in ended.keys() - finishing.finish(list(ended.values())):
        if not (row := ended[token].row).get("unstarted"):
            logger.warning("Task %s is no longer this worker's, so its ending here is dropped.", row["id"])


def current_run() -> Run | None:
    return _current.get()


def refresh_connection() -> bool:
    """Drop this thread's connection if it is broken or old. False if a transaction is open, which keeps it."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.in_atomic_block:
        return False
    connection.close_if_unusable_or_obsolete()
    return True


def _drop_spoilt_connection(error: BaseException | None) -> None:
    """An interrupt can leave a query half done, or a transaction open that would swallow later tasks' writes."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.in_atomic_block or not (
        error is None or isinstance(error, Exception | Cancelled | LeaseLost)
    ):
        connection.close()
        del connections[DEFAULT_DB_ALIAS]
