"""Stores the endings of runs together with what follows them, so that no crash loses or doubles a step."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast
from uuid import UUID

import dramatiq
from django.conf import settings
from django.db import transaction
from dramatiq import DecodeError, Message

from scheduler.broker import waking
from scheduler.broker.durable import DurableBroker
from scheduler.broker.rows import NewTask, new_task, pipeline_from
from scheduler.store import queries
from scheduler.store.encoding import decode_message
from scheduler.store.sql import LIMIT_IDLE_TIME, fetch
from scheduler.store.states import Outcome, State

logger = logging.getLogger(__name__)


class EndedRun(NamedTuple):
    row: dict[str, Any]
    # Given if the task is in a workflow.
    message: Message[Any] | None = None
    next_tasks: Sequence[NewTask] = ()
    # Middleware skipped the actor, so the task has succeeded but gives the next step nothing.
    is_skipped: bool = False


def finish(runs: Sequence[EndedRun]) -> set[UUID]:
    """Returns the tokens that were still good. The ending of any other run is dropped, with all that follows it."""
    rows = [run.row for run in runs]
    if all(run.message is None for run in runs):
        changed = queries.end_runs(rows)
    else:
        with transaction.atomic():
            fetch(f"SELECT {LIMIT_IDLE_TIME}")
            changed = queries.end_runs(rows)
            _follow([(run, changed[run.row["token"]]) for run in runs if run.row["token"] in changed])
    queues = {task.queue for task in changed.values() if task.state == State.ENQUEUED}
    if any(0 < row["delay"] < settings.TASK_SWEEP_SECONDS for row in rows):
        queues.add(waking.SWEEP)
    waking.wake_on_commit(queues)
    return set(changed)


def cancel_what_waits_on(tasks: Iterable[tuple[str, UUID | None]]) -> None:
    """Takes encoded messages with their workflows. Call it in the transaction that ends their tasks."""
    messages = []
    for encoded_message, workflow in tasks:
        with suppress(DecodeError):
            messages.append((decode_message(encoded_message), workflow))
    _cancel_after(messages)


def _follow(ended: list[tuple[EndedRun, queries.Changed]]) -> None:
    next_tasks: list[NewTask] = []
    stopped = []
    members: defaultdict[str, list[tuple[Message[Any], UUID | None]]] = defaultdict(list)
    for run, task in ended:
        if run.message is None:
            continue
        has_succeeded = run.row["outcome"] == Outcome.SUCCEEDED
        if task.state == State.CANCELLED or (has_succeeded and (task.cancel_requested or run.is_skipped)):
            stopped.append((run.message, task.workflow))
            continue
        next_tasks += run.next_tasks
        if has_succeeded and (group := run.message.options.get("group_completion_uuid")):
            members[group].append((run.message, task.workflow))
    for group in sorted(members):  # Sorted, so that two workers cannot deadlock.
        if queries.count_down_group(group, len(members[group])):
            message, workflow = members[group][0]
            next_tasks += (_prepare_callback(callback, workflow) for callback in _callbacks(message))
    _cancel_after(stopped)
    cast(DurableBroker, dramatiq.get_broker()).send_prepared(next_tasks)


def _prepare_callback(callback: Message[Any], workflow: UUID | None) -> NewTask:
    try:
        return cast(DurableBroker, dramatiq.get_broker()).prepare(callback.copy(), None, workflow)
    except Exception:  # The message was checked when its group was sent, and this transaction must not fail.
        logger.exception("A before_enqueue hook failed on %s, which is sent without it.", callback.actor_name)
        return new_task(callback, None, None, workflow)


def _cancel_after(stopped: list[tuple[Message[Any], UUID | None]]) -> None:
    """The steps that will now never run are stored as cancelled, so that whoever waits for a result hears of it."""
    rows = []
    for message, workflow in stopped:
        for step in _waiting_on(message):
            with suppress(ValueError, TypeError):  # A step that could never have been stored needs no record.
                row = new_task(step, None, None, workflow).row
                rows.append(row | {"cancelled": True, "idempotency_key": None, "no_overlap_key": None})
    if rows:
        queries.insert(rows)


def _waiting_on(message: Message[Any]) -> Iterator[Message[Any]]:
    steps = list(pipeline_from(message))
    yield from steps[1:]
    if (group := steps[-1].options.get("group_completion_uuid")) and queries.close_group(group):
        for callback in _callbacks(steps[-1]):
            yield from pipeline_from(callback)


def _callbacks(member: Message[Any]) -> list[Message[Any]]:
    return [Message(**callback) for callback in member.options.get("group_completion_callbacks", ())]
