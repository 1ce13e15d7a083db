"""Turns a message into the row of its task, and refuses what could not be kept."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.timezone import is_aware
from dramatiq import Actor, Message

from scheduler.store.encoding import encode_message

LONGEST_KEY = 500
LONGEST_DELAY_YEARS = 1_000
KEY_OPTIONS = ("idempotency_key", "no_overlap_key")
# These options become columns of the task, and are left out of the stored message.
COLUMN_OPTIONS = (*KEY_OPTIONS, "run_at", "schedule")
CALLBACK_OPTIONS = ("on_success", "on_failure", "on_retry_exhausted")
# With one of these, other tasks follow when this one ends.
CHAINING_OPTIONS = ("pipe_target", *CALLBACK_OPTIONS, "group_completion_uuid")


class NewTask(NamedTuple):
    message: Message[Any]
    delay: int | None
    row: dict[str, Any]


def new_task(
    message: Message[Any], delay: int | None, actor: Actor[..., Any] | None, workflow: UUID | str | None
) -> NewTask:
    options = dict(message.options)
    if "eta" in options:
        raise ValueError("The eta option is not supported. Give a delay, or run_at.")
    if not abs(delay or 0) < LONGEST_DELAY_YEARS * 366 * 86_400_000:
        raise ValueError(f"A delay must be shorter than {LONGEST_DELAY_YEARS:,} years.")
    row = {name: options.pop(name, None) for name in COLUMN_OPTIONS}
    if row["run_at"] is not None and not (isinstance(row["run_at"], datetime) and is_aware(row["run_at"])):
        raise ValueError("run_at must be a datetime with a time zone.")
    for name in KEY_OPTIONS:
        row[name] = None if row[name] in (None, "") else _name(row[name], name)
    if isinstance(
        exhausted := options.get("on_retry_exhausted"), Actor
    ):  # Dramatiq names the other two itself.
        options["on_retry_exhausted"] = exhausted.actor_name
    if any(options.get(name) or (actor and actor.options.get(name)) for name in CHAINING_OPTIONS):
        workflow = workflow or message.message_id
        _refuse_keys_that_would_strand_steps(message)
    row |= {
        "id": _task_id(message),
        "actor": _name(message.actor_name, "actor's name"),
        "queue": _name(message.queue_name, "queue's name"),
        "priority": _priority(options.get("priority", actor.priority if actor else 0)),
        "workflow": workflow,
        "schedule": _name(row["schedule"] or "", "schedule"),
        "delay": (delay or 0) / 1000,
        "encoded_message": encode_message(message._replace(options=options)),
    }
    return NewTask(message, delay, row)


def pipeline_from(message: Message[Any]) -> Iterator[Message[Any]]:
    """The message, and each step after it."""
    yield message
    while target := message.options.get("pipe_target"):
        yield (message := Message(**target))


def _refuse_keys_that_would_strand_steps(first: Message[Any]) -> None:
    """A message whose key is taken makes no task, so whatever waits on it would wait for ever."""
    steps = list(pipeline_from(first))
    if is_awaited := steps[-1].options.get("group_completion_uuid"):
        UUID(is_awaited)  # Only a UUID can name a group.
    for step in steps if is_awaited else steps[1:-1]:
        if any(step.options.get(name) not in (None, "") for name in KEY_OPTIONS):
            raise ValueError(
                f"{step.actor_name} cannot have a key here, because other tasks wait on it. "
                "A key may be on the first or the last step of a pipeline, or on a completion callback."
            )


def _task_id(message: Message[Any]) -> UUID:
    try:
        return UUID(message.message_id)
    except ValueError:
        raise ValueError(f"A message's id must be a UUID, not {message.message_id!r}.") from None


def _name(value: object, what: str) -> str:
    text = str(value)
    if len(text) > LONGEST_KEY or not text.isprintable():
        raise ValueError(f"The {what} must be printable text of at most {LONGEST_KEY} characters.")
    return text


def _priority(value: object) -> int:
    if not isinstance(value, int | float):
        raise ValueError(f"A priority must be a number, not {value!r}.")
    return int(max(-(2**31), min(value, 2**31 - 1)))
