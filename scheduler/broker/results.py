"""Answers `get_result` from the task's own row, which got the result in the statement that ended it."""

import json
import time
from typing import Any

from dramatiq import Message
from dramatiq.results import ResultBackend, ResultFailure, ResultMissing, ResultTimeout
from dramatiq.results.backend import DEFAULT_TIMEOUT

from scheduler.process.event_loop import outside_event_loop
from scheduler.store import queries
from scheduler.store.states import State

FIRST_POLL_SECONDS = 0.005
LONGEST_POLL_SECONDS = 0.2


class TaskResults(ResultBackend):
    def get_result(self, message: Message[Any], *, block: bool = False, timeout: int | None = None) -> Any:
        deadline = time.monotonic() + (DEFAULT_TIMEOUT if timeout is None else timeout) / 1000
        pause = FIRST_POLL_SECONDS
        while not (ended := outside_event_loop(queries.answer_of)(message.message_id)):
            if not block:
                raise ResultMissing(message)
            if (left := deadline - time.monotonic()) <= 0:
                raise ResultTimeout(message)
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, LONGEST_POLL_SECONDS)
        state, encoded_result, error = ended
        if state == State.SUCCEEDED:
            return json.loads(encoded_result or "null")
        kind, text = (
            _exception_in(error) if state == State.FAILED else ("Cancelled", "The task was cancelled.")
        )
        raise ResultFailure(f"actor raised {kind}: {text}", kind, text)


def _exception_in(error: str) -> tuple[str, str]:
    """An actor's error is stored as "Type: text". The scheduler's own are plain sentences."""
    kind, _, text = error.partition(": ")
    return (kind, text) if kind.isidentifier() else ("Exception", error)
