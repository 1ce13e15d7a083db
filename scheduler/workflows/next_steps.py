"""Which messages follow a run, as Dramatiq's Pipelines, Callbacks and Retries middleware define them."""

import json
from collections.abc import Iterator
from typing import Any, cast
from uuid import UUID

import dramatiq
from dramatiq import Actor, Message

from scheduler.broker.durable import DurableBroker
from scheduler.broker.rows import NewTask
from scheduler.store.encoding import encode_message, encode_result_exactly
from scheduler.store.outcomes import LONGEST_WHOLE_RESULT


def after_success(message: Message[Any], result: object, workflow: UUID) -> list[NewTask]:
    """Raises if the result cannot be passed on."""
    try:
        steps = list(_success_steps(message, result))
        for step in steps:
            encode_message(step)
    except TypeError:  # The encoder does not know a part of the result, such as a set or a date.
        steps = list(_success_steps(message, json.loads(encode_result_exactly(result))))
    tasks = _prepare(steps, workflow)
    if any(len(task.row["encoded_message"]) > LONGEST_WHOLE_RESULT for task in tasks):
        raise ValueError(f"it is longer than {LONGEST_WHOLE_RESULT:,} characters")
    return tasks


def after_failure(
    message: Message[Any], error: dict[str, str], exhausted: dict[str, int | None] | None, workflow: UUID
) -> list[NewTask]:
    """`on_failure` follows each failed attempt, and `on_retry_exhausted` the one that used the last retry."""
    steps = list(_callback(message, "on_failure", error))
    if exhausted:
        steps += _callback(message, "on_retry_exhausted", exhausted)
    return _prepare(steps, workflow)


def _success_steps(message: Message[Any], result: object) -> Iterator[Message[Any]]:
    if target := message.options.get("pipe_target"):
        step: Message[Any] = Message(**target)
        is_ignored = step.options.get("pipe_ignore") or _actor_option(message, "pipe_ignore")
        yield step.copy() if is_ignored else step.copy(args=(*step.args, result))
    yield from _callback(message, "on_success", result)


def _callback(message: Message[Any], option: str, argument: object) -> Iterator[Message[Any]]:
    if target := message.options.get(option) or _actor_option(message, option):
        name = target.actor_name if isinstance(target, Actor) else target
        # A callback that this worker does not know still gets its task, which another worker may be able to run.
        actor = dramatiq.get_broker().actors.get(name)
        yield Message(
            actor.queue_name if actor else message.queue_name, name, (message.asdict(), argument), {}, {}
        )


def _actor_option(message: Message[Any], name: str) -> Any:
    actor = dramatiq.get_broker().actors.get(message.actor_name)
    return actor.options.get(name) if actor else None


def _prepare(steps: list[Message[Any]], workflow: UUID) -> list[NewTask]:
    broker = cast(DurableBroker, dramatiq.get_broker())
    return [broker.prepare(step, step.options.get("delay"), workflow) for step in steps]
