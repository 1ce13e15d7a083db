"""The shape of a task's pipeline or group, for people to look at."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Count, Q
from dramatiq import DecodeError, Message

from scheduler.broker.rows import pipeline_from
from scheduler.models import Task

MOST_TASKS = 200


@dataclass(frozen=True)
class Step:
    id: UUID
    actor: str
    # None until the step before it has succeeded, and again once the task has been pruned or discarded.
    task: Task | None
    is_gone: bool = False


@dataclass
class Outline:
    # Each is a pipeline, or a single task, and they run side by side.
    branches: list[list[Step]] = field(default_factory=list)
    # A group's completion callbacks.
    afterwards: list[Step] = field(default_factory=list)
    # The tasks that on_success, on_failure and on_retry_exhausted have sent.
    callbacks: list[Step] = field(default_factory=list)
    tasks_by_state: dict[str, int] = field(default_factory=dict)
    is_cut_short: bool = False


def outline_of(task: Task) -> Outline | None:
    """None for a task that stands alone. Of a very large group it gives the first branches, and the task's own."""
    workflow = task.workflow or task.pk
    members = Task.objects.filter(Q(workflow=workflow) | Q(pk=workflow)).defer("encoded_result")
    outline = Outline(tasks_by_state=dict(members.values_list("state").annotate(Count("pk"))))
    shown = {each.pk: each for each in (*members.order_by("created_at", "run_at")[:MOST_TASKS], task)}
    outline.is_cut_short = len(shown) < sum(outline.tasks_by_state.values())

    messages = _readable_messages(list(shown.values()))
    pipelines = [list(pipeline_from(message)) for message in messages]
    completions: dict[str, Message[Any]] = {
        callback["message_id"]: Message(**callback)
        for steps in pipelines
        for callback in steps[-1].options.get("group_completion_callbacks", ())
    }
    afterwards = [step for callback in completions.values() for step in pipeline_from(callback)]
    later = {step.message_id for steps in pipelines for step in steps[1:]} | completions.keys()
    heads = [steps for steps in pipelines if steps[0].message_id not in later]
    stored = members.in_bulk([step.message_id for steps in (*heads, afterwards) for step in steps])

    def as_steps(steps: list[Message[Any]]) -> list[Step]:
        tasks = [stored.get(UUID(step.message_id)) for step in steps]
        return [
            Step(UUID(step.message_id), step.actor_name, task, is_gone=not task and any(tasks[place:]))
            for place, (step, task) in enumerate(zip(steps, tasks, strict=True))
        ]

    outline.afterwards = as_steps(afterwards)
    for steps in heads:
        if _is_callback(steps[0]):
            outline.callbacks += as_steps(steps)
        else:
            outline.branches.append(as_steps(steps))
    size = sum(map(len, (*outline.branches, outline.afterwards, outline.callbacks)))
    return outline if size > 1 else None


def _readable_messages(tasks: list[Task]) -> list[Message[Any]]:
    messages = []
    for task in tasks:
        with suppress(DecodeError):
            messages.append(task.message)
    return messages


def _is_callback(message: Message[Any]) -> bool:
    """A callback's first argument is the message that it reports on."""
    first = message.args[0] if len(message.args) == 2 else None
    return isinstance(first, dict) and {"actor_name", "message_id"} <= first.keys()
