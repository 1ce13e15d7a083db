"""What becomes of a task when a run ends. Pure decisions."""

import json
import random
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dramatiq import Retry
from dramatiq.middleware import Shutdown

from scheduler.errors import Cancelled, Defer, Fail, LeaseLost
from scheduler.store.states import Outcome, State

DEFAULT_OPTIONS = {
    "max_retries": 2,
    "min_backoff": 2_000,
    "max_backoff": 3_600_000,
    "retry_when": None,
    "throws": None,
    "time_limit": 600_000,
}
LONGEST_RESULT = 65_536
LONGEST_ERROR = 1_000
LONGEST_TRACEBACK = 20_000
LONGEST_DELAY = 366 * 86_400
# After this many crashes a task runs with no other beside it, so the next crash is its own.
CRASHES_BEFORE_ISOLATION = 2


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    state: State
    delay: float = 0
    result: str | None = None
    error: str = ""
    traceback: str = ""


INTERRUPTED = Ending(Outcome.INTERRUPTED, State.SCHEDULED)


def escape_for_postgres(text: str, longest: int) -> str:
    """The text without what PostgreSQL refuses: NUL and lone surrogates."""
    return text[:longest].replace("\x00", "\\x00").encode(errors="backslashreplace").decode()


def after_success(result: object) -> Ending:
    try:
        encoded = json.dumps(result, default=str, allow_nan=False)
    except Exception:  # The result's own __str__ may raise anything.
        encoded = json.dumps(f"(a {type(result).__name__} that JSON cannot hold)")
    if len(encoded) > LONGEST_RESULT:
        encoded = json.dumps({"truncated": True, "length": len(encoded), "start": encoded[:1_000]})
    return Ending(Outcome.SUCCEEDED, State.SUCCEEDED, result=None if result is None else encoded)


def after_exception(error: BaseException, attempt: int, options: Mapping[str, Any]) -> Ending:
    if isinstance(error, Shutdown | LeaseLost):
        return INTERRUPTED
    if isinstance(error, Cancelled | KeyboardInterrupt):
        return Ending(Outcome.CANCELLED, State.CANCELLED)
    if isinstance(error, Defer):
        return deferred(error.seconds, error.reason)
    failure = failed(f"{type(error).__name__}: {error}".removesuffix(": "), _traceback(error))
    if not _is_retried(error, attempt - 1, options):
        return failure
    if isinstance(error, Retry) and error.delay is not None:
        return replace(failure, state=State.SCHEDULED, delay=_bounded(error.delay / 1000))
    return replace(failure, state=State.SCHEDULED, delay=_bounded(_backoff_seconds(attempt, options)))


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


def _is_retried(error: BaseException, retries: int, options: Mapping[str, Any]) -> bool:
    if isinstance(error, Fail) or (options["throws"] and isinstance(error, options["throws"])):
        return False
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
