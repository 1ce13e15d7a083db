"""Prepares all that follows a run, in the run's own thread.

Whatever can go wrong with a user's result or options goes wrong here, to that one task. The thread that stores
the endings of many runs at once then only has rows to write.
"""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import dramatiq
from dramatiq import Message

from scheduler.broker.rows import NewTask
from scheduler.store import outcomes
from scheduler.store.encoding import decode_message, encode_message
from scheduler.store.outcomes import Ending
from scheduler.store.queries import Claim
from scheduler.store.states import Outcome, State
from scheduler.workflows import next_steps

logger = logging.getLogger(__name__)

# Dramatiq's Retries middleware sets these after a failed attempt.
RETRY_OPTIONS = ("retries", "traceback", "requeue_timestamp")
LONGEST_TRACEBACK_OPTION = 4_000


class Sequel(NamedTuple):
    tasks: Sequence[NewTask] = ()
    # The message with the options that the failed attempt left, for the next attempt to see.
    message_for_retry: str | None = None
    is_skipped: bool = False


def note_retries(message: Message[Any], attempt: int) -> None:
    """The row counts the attempts. Retrying a dead letter starts them again, which its message cannot know."""
    if attempt > 1:
        message.options["retries"] = attempt - 1
    elif "requeue_timestamp" in message.options:
        for name in RETRY_OPTIONS:
            message.options.pop(name, None)


def sequel_of(
    message: Message[Any],
    claim: Claim,
    options: Mapping[str, Any],
    ending: Ending,
    result: object,
    error: BaseException | None,
) -> tuple[Ending, Sequel]:
    """A success whose next step cannot be made becomes a failure, rather than end its pipeline in silence."""
    if ending.outcome == Outcome.SUCCEEDED:
        try:
            return ending, Sequel(next_steps.after_success(message, result, claim.workflow or claim.id))
        except Exception as mistake:
            error = mistake
            ending = outcomes.failed(
                f"It ran, but its result cannot be passed on: {outcomes.describe(mistake)}"
            )
    if ending.outcome == Outcome.FAILED and error is not None:
        try:
            return ending, _after_failure(message, claim, options, ending, error)
        except Exception:
            logger.exception("The callbacks and changed options of %s cannot be stored.", message.actor_name)
    return ending, Sequel()


def _after_failure(
    message: Message[Any], claim: Claim, options: Mapping[str, Any], ending: Ending, error: BaseException
) -> Sequel:
    message.options.update(
        retries=claim.attempt,
        traceback=ending.traceback[-LONGEST_TRACEBACK_OPTION:],
        requeue_timestamp=int(time.time() * 1000),
    )
    # The actor may have changed its arguments in place, so they are read afresh.
    message = decode_message(claim.encoded_message)._replace(options=message.options)
    exhausted = {"retries": claim.attempt - 1, "max_retries": options["max_retries"]}
    tasks = next_steps.after_failure(
        message,
        {"type": type(error).__name__, "message": outcomes.text_of(error)},
        exhausted if ending.is_exhausted else None,
        claim.workflow or claim.id,
    )
    if ending.state == State.FAILED:
        return Sequel(tasks)
    # To middleware, a retry is an enqueue.
    broker, delay = dramatiq.get_broker(), round(ending.delay * 1000)
    broker.emit_before("enqueue", message, delay)
    encoded = encode_message(message)
    broker.emit_after("enqueue", message, delay)
    return Sequel(tasks, encoded)
