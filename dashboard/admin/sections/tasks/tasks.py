"""Tasks and their attempts."""

from typing import Any

from django.contrib.admin import display
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from dashboard.admin.sections.tasks.dead_letters import ErrorFilter, largest_groups
from dashboard.admin.sections.tasks.forms import RunForm
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options, same_labels
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View, is_superuser
from dashboard.admin.shared.reporting import Result, tally
from importer.feeds.models import ImportLog
from scheduler import control
from scheduler.models import Schedule, Task
from scheduler.process.registry import actors
from scheduler.store import counts
from scheduler.store.states import UNFINISHED, State
from scheduler.workflows.outline import outline_of

MOST_ATTEMPTS_SHOWN = 50
IS_DEAD = Q(state=State.FAILED)


def is_dead(task: Task) -> bool:
    return task.state == State.FAILED


@action(Task, "Retry", "replay", "scheduler.change_task", offered_for=is_dead, applies_to=IS_DEAD)
def retry_tasks(tasks: QuerySet[Task]) -> Result:
    reason = "Only a dead letter can be retried, and not while a newer task is doing the same work."
    return tally("Retried", control.retry(tasks), "task", reason)


@action(
    Task,
    "Cancel",
    "block",
    "scheduler.change_task",
    offered_for=lambda task: task.state in UNFINISHED and not task.cancel_requested,
    question="Cancel {}? A cancelled task cannot be started again. A running one is only asked to stop.",
    applies_to=Q(state__in=UNFINISHED, cancel_requested=False),
)
def cancel_tasks(tasks: QuerySet[Task]) -> Result:
    cancelled, asked = control.stop(tasks)
    result = tally("Cancelled", cancelled, "task", "Only an unfinished task can be cancelled.")
    if not asked:
        return result
    running = f"{cells.counted(asked, 'running task was', 'running tasks were')} asked to stop."
    caveat = "A task stops at its next progress report, and may finish before that."
    return Result(f"{result.done} {running} {caveat}".strip())


@action(
    Task,
    "Discard",
    "delete",
    "scheduler.delete_task",
    is_dead,
    "Discard {}? A discarded task is gone for good, with all its attempts.",
    applies_to=IS_DEAD,
)
def discard_tasks(tasks: QuerySet[Task]) -> Result:
    return tally("Discarded", control.discard(tasks), "task", "Only a dead letter can be discarded.")


class StateFilter(Filter):
    parameter_name, title, drawn_as, everything = "state", "state", "tabs", "All"

    def options(self) -> Options:
        # The counts are of all tasks, so they would mislead above a list that is narrowed in another way.
        if any(value for name, value in self.request.GET.items() if name not in ("state", "p")):
            return State.choices
        by_state = counts.task_counts()
        return ((state.value, cells.with_count(state.label, by_state[state])) for state in State)


class ActorFilter(Filter):
    parameter_name, title, everything = "actor", "actor", "All actors"

    def options(self) -> Options:
        return same_labels(sorted(actors()))


class QueueFilter(Filter):
    parameter_name, title, everything = "queue", "queue", "All queues"

    def options(self) -> Options:
        return same_labels(queue.name for queue in counts.queue_stats())


class ScheduleFilter(Filter):
    parameter_name, title, everything = "schedule", "schedule", "From any schedule, or none"

    def options(self) -> Options:
        return same_labels(Schedule.objects.values_list("name", flat=True))


class TaskPage(Page):
    title, icon = "Tasks", "task_alt"
    needs_workers = True
    when_empty = ("No tasks yet", "Imports, deliveries and schedules all run as tasks, and are listed here.")
    change_list_template = "dashboard/tasks/tasks.html"
    detail_template = "dashboard/tasks/task.html"
    buttons = (retry_tasks, cancel_tasks, discard_tasks)
    list_display = ("task", "status", "queue", "attempts", "due", "took")
    list_filter = (StateFilter, ActorFilter, QueueFilter, ScheduleFilter, ErrorFilter)
    ordering = ("-run_at",)
    search_fields = ("error",)
    search_help_text = "Search errors"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        return Task.objects.defer("encoded_result")

    def total_in_words(self, shown: PagedList) -> str:
        """Triggers keep exact counts by state."""
        narrowing = {name: value for name, value in shown.params.items() if value}
        if narrowing.keys() - {"state"}:
            return super().total_in_words(shown)
        by_state = counts.task_counts()
        return f"{by_state.get(narrowing['state'], 0) if narrowing else sum(by_state.values()):,}"

    def task(self, task: Task) -> str:
        return cells.with_note(task.actor, cells.arguments(task))

    @display(description="State")
    def status(self, task: Task) -> str:
        if task.state == State.PROCESSING:
            return render_to_string("dashboard/parts/progress.html", {"task": task})
        return cells.with_note(cells.badge(task.get_state_display()), task.error)

    def due(self, task: Task) -> str:
        return cells.when(task.run_at)

    @display(description="Duration")
    def took(self, task: Task) -> str:
        return cells.between(task.started_at, task.finished_at)

    def detail_context(self, record: Task) -> dict[str, Any]:
        logs = ImportLog.objects.filter(task_id=record.pk).defer("failed_details").order_by("-timestamp")
        outline = outline_of(record)
        by_state = outline.tasks_by_state if outline else {}
        return {
            "outline": outline,
            "workflow_counts": [
                (state.label.lower(), by_state[state]) for state in State if state in by_state
            ],
            "attempts": record.history.order_by("-id")[:MOST_ATTEMPTS_SHOWN],
            "logs": logs[:MOST_ATTEMPTS_SHOWN],
        }

    def further_views(self) -> dict[str, View]:
        return {"dead-letters/": self.dead_letters, "run/": self.run}

    def dead_letters(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "view")
        words = request.GET.get("q", "").replace("\0", "")
        dead_letters, _ = self.get_search_results(request, Task.objects.filter(IS_DEAD), words)
        groups = largest_groups(dead_letters)
        total = dead_letters.count() if words else counts.task_counts()[State.FAILED]
        context = {"groups": groups, "total": total, "shown": sum(group["tasks"] for group in groups)}
        template = "dashboard/tasks/dead_letters.html"
        return self.render(request, template, "Dead letters", words=words, live=True, **context)

    def run(self, request: HttpRequest) -> HttpResponse:
        if not is_superuser(request):
            raise PermissionDenied
        form = RunForm(request.POST or None)
        if not form.is_valid():
            intro = "This sends one task. A worker runs it with the usual retries, and keeps its result."
            return self.render_form(request, "Run an actor", form, intro, "Run")
        given = form.cleaned_data
        message = actors()[given["actor"]].send_with_options(
            args=tuple(given["args"]), kwargs=given["kwargs"]
        )
        self.report(request, message.message_id, message.actor_name, f"Sent a task to {message.actor_name}.")
        return redirect(self.url("change", message.message_id))
