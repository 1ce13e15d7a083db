"""What becomes of a task when a run ends. Pure decisions."""

import json
import logging
import random
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dramatiq import Retry
from dramatiq.middleware import Shutdown

from scheduler.errors import Cancelled, Defer, Fail, LeaseLost
from scheduler.store.encoding import encode_result, encode_result_exactly
from scheduler.store.states import Outcome, State

logger = logging.getLogger(__name__)

DEFAULT_OPTIONS = {
    "max_retries": 2,
    "min_backoff": 2_000,
    "max_backoff": 3_600_000,
    "retry_when": None,
    "throws": None,
    "time_limit": 600_000,
}
LONGEST_RESULT = 65_536
# For a result that a program asked for, with `store_results` or as the next step's argument.
LONGEST_WHOLE_RESULT = 16 * 2**20
LONGEST_ERROR = 1_000
LONGEST_TRACEBACK = 20_000
LONGEST_DELAY = 366 * 86_400
# After this many crashes a task runs with no other beside it, so the next crash is its own.
CRASHES_BEFORE_ISOLATION = 2


@dataclass(frozen=True)
class Ending:
    """How a run ended, and the state in which that leaves its task."""

    outcome: Outcome
    state: State
    delay: float = 0
    result: str | None = None
    error: str = ""
    traceback: str = ""
    # How long `get_result` may give the result. None if it was not asked for, or cannot be kept whole.
    result_seconds: float | None = None
    unstarted: bool = False
    # It failed, and had used all of its retries.
    is_exhausted: bool = False

    def as_row(self) -> dict[str, Any]:
        """The fields that are set. A short row is quicker to send and to parse."""
        return {name: value for name, value in vars(self).items() if value} | {"delay": self.delay}


INTERRUPTED = Ending(Outcome.INTERRUPTED, State.SCHEDULED)
UNSTARTED = Ending(Outcome.DEFERRED, State.SCHEDULED, unstarted=True)
_NO_RESULT = Ending(Outcome.SUCCEEDED, State.SUCCEEDED)


def escape_for_postgres(text: str, longest: int) -> str:
    """The text without what PostgreSQL refuses: NUL and lone surrogates."""
    return text[:longest].replace("\x00", "\\x00").encode(errors="backslashreplace").decode()


def after_success(result: object, store_seconds: float | None = None) -> Ending:
    """Every result is kept for people to read. With `store_seconds` it is kept whole, for `get_result`."""
    if store_seconds is not None:
        try:
            if len(encoded := encode_result_exactly(result)) > LONGEST_WHOLE_RESULT:
                raise ValueError(f"it is longer than {LONGEST_WHOLE_RESULT:,} characters")
            return replace(_NO_RESULT, result=encoded, result_seconds=_bounded(store_seconds))
        except Exception as error:
            logger.error("The result cannot be stored for get_result: %s", text_of(error))
    if result is None:
        return _NO_RESULT
    try:
        encoded = encode_result(result)
    except Exception:  # The result's own __str__ may raise anything.
        encoded = json.dumps(f"(a {type(result).__name__} that JSON cannot hold)")
    if len(encoded) > LONGEST_RESULT:
        encoded = json.dumps({"truncated": True, "length": len(encoded), "start": encoded[:1_000]})
    return Ending(Outcome.SUCCEEDED, State.SUCCEEDED, result=encoded)


def after_exception(error: BaseException, attempt: int, options: Mapping[str, Any]) -> Ending:
    if isinstance(error, Shutdown | LeaseLost):
        return INTERRUPTED
    if isinstance(error, Cancelled | KeyboardInterrupt):
        return Ending(Outcome.CANCELLED, State.CANCELLED)
    if isinstance(error, Defer):
        return deferred(error.seconds, error.reason)
    failure = failed(describe(error), _traceback(error))
    if isinstance(error, Fail) or (options["throws"] and isinstance(error, options["throws"])):
        return failure
    if not _has_retries_left(error, attempt - 1, options):
        return replace(failure, is_exhausted=True)
    if isinstance(error, Retry) and error.delay is not None:
        return replace(failure, state=State.SCHEDULED, delay=_bounded(error.delay / 1000))
    return replace(failure, state=State.SCHEDULED, delay=_bounded(_backoff_seconds(attempt, options)))


def after_message_fail(reason: BaseException | None) -> Ending:
    """The actor or a middleware called `message.fail()`, which asks for a dead letter."""
    return failed("message.fail() was called." if reason is None else describe(reason))


def after_crash(worker: str, *, ran_alone: bool, delay: float) -> Ending:
    if ran_alone:
        return Ending(Outcome.CRASHED, State.FAILED, error="Its worker died while running no other task.")
    error = f"The worker {worker} stopped responding."
    return Ending(Outcome.CRASHED, State.SCHEDULED, delay=delay, error=error)


def deferred(seconds: float, reason: str) -> Ending:
    return Ending(
        Outcome.DEFERRED, State.SCHEDULED, _bounded(seconds), error=escape_for_postgres(reason, LONGEST_ERROR)
    )


def failed(error: str, trace: str = "") -> Ending:
    return Ending(
        Outcome.FAILED,
        State.FAILED,
        error=escape_for_postgres(error, LONGEST_ERROR),
        traceback=escape_for_postgres(trace[-LONGEST_TRACEBACK:], LONGEST_TRACEBACK),
    )


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {text_of(error)}".removesuffix(": ")


def text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "(its text cannot be shown)"


def _has_retries_left(error: BaseException, retries: int, options: Mapping[str, Any]) -> bool:
    if options["retry_when"]:
        return bool(options["retry_when"](retries, error))
    return options["max_retries"] is None or retries < options["max_retries"]


def _backoff_seconds(attempt: int, options: Mapping[str, Any]) -> float:
    doubled = options["min_backoff"] * 2 ** min(attempt - 1, 32) * random.uniform(1, 1.25)
    return float(min(doubled, options["max_backoff"]) / 1000)


def _bounded(seconds: float) -> float:
    return min(seconds, LONGEST_DELAY) if seconds > 0 else 0


def _traceback(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))
