"""Tasks, their attempts, and dead letters grouped by error."""

from inspect import signature
from typing import Any

from django import forms
from django.contrib.admin import display
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import MD5
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from unfold.widgets import UnfoldAdminSelectWidget

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options, same_labels
from dashboard.admin.shared.forms import JsonField, code
from dashboard.admin.shared.pages import Page, View, is_superuser
from dashboard.admin.shared.reporting import Result, tally
from importer.feeds.models import ImportLog
from scheduler import control
from scheduler.broker.registry import actors
from scheduler.models import Task
from scheduler.store import counts
from scheduler.store.states import UNFINISHED, State

GROUPED_DEAD_LETTERS = 10_000
MOST_GROUPS = 50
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
    applies_to=Q(state__in=UNFINISHED),
)
def cancel_tasks(tasks: QuerySet[Task]) -> Result:
    return tally("Cancelled", control.cancel(tasks), "task", "Only an unfinished task can be cancelled.")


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


def actor_choices() -> list[tuple[str, str]]:
    return [("", "Choose an actor"), *same_labels(sorted(actors()))]


class StateFilter(Filter):
    parameter_name, title, drawn_as, everything = "state", "state", "tabs", "All"

    def options(self) -> Options:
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


class ErrorFilter(Filter):
    parameter_name, title, drawn_as = "error", "One kind of error", "tag"

    def narrow(self, records: QuerySet[Task], value: str) -> QuerySet[Task]:
        return (
            records.alias(digest=MD5("error")).filter(state=State.FAILED, digest=value) if value else records
        )


class RunForm(forms.Form):
    actor = forms.ChoiceField(choices=actor_choices, widget=UnfoldAdminSelectWidget)
    args = JsonField(list, label="Arguments", widget=code('["a name", 3]'))
    kwargs = JsonField(dict, label="Keyword arguments", widget=code('{"force": true}'))

    def clean(self) -> None:
        if not self.errors:
            given = self.cleaned_data
            try:
                signature(actors()[given["actor"]].fn).bind(*given["args"], **given["kwargs"])
            except TypeError as error:
                raise forms.ValidationError(
                    f"These arguments do not fit {given['actor']}: {error}."
                ) from None


class TaskPage(Page):
    title, icon = "Tasks", "task_alt"
    needs_workers = True
    when_empty = ("No tasks yet", "Imports, deliveries and schedules all run as tasks, and are listed here.")
    change_list_template = "dashboard/tasks/tasks.html"
    detail_template = "dashboard/tasks/task.html"
    buttons = (retry_tasks, cancel_tasks, discard_tasks)
    list_display = ("task", "status", "queue", "attempts", "due", "took")
    list_filter = (StateFilter, ActorFilter, QueueFilter, ErrorFilter)
    ordering = ("-run_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        return Task.objects.defer("encoded_result")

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
        return {
            "attempts": record.history.order_by("-id")[:MOST_ATTEMPTS_SHOWN],
            "logs": logs[:MOST_ATTEMPTS_SHOWN],
        }

    def further_views(self) -> dict[str, View]:
        return {"dead-letters/": self.dead_letters, "run/": self.run}

    def dead_letters(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "view")
        newest = (
            Task.objects.filter(state=State.FAILED).order_by("-run_at").values("pk")[:GROUPED_DEAD_LETTERS]
        )
        groups = Task.objects.filter(pk__in=newest).values("actor", "error", digest=MD5("error"))
        largest = groups.annotate(tasks=Count("*"), latest=Max("finished_at")).order_by("-tasks", "-latest")
        shown = list(largest[:MOST_GROUPS])
        total = counts.task_counts()[State.FAILED]
        context = {"groups": shown, "total": total, "shown": sum(g["tasks"] for g in shown), "live": True}
        return self.render(request, "dashboard/tasks/dead_letters.html", "Dead letters", **context)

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
