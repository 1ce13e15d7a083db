"""The worker processes: whether each is alive, and how busy it is."""

from typing import Any

from django.contrib.admin import display
from django.db.models import Exists, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.html import format_html

from dashboard.admin.shared import cells
from dashboard.admin.shared.pages import Page
from scheduler.models import Leader, Task, Worker
from scheduler.store.states import State


class WorkerPage(Page):
    title, icon = "Workers", "memory"
    when_empty = (
        "No worker is running",
        "Tasks wait until one starts. Run “jobmill up” or “jobmill rundramatiq”.",
    )
    list_display = ("worker", "state", "load", "serves", "started", "last_heard")
    ordering = ("-started_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Worker]:
        running = Task.objects.filter(state=State.PROCESSING, worker=OuterRef("name"))
        return Worker.objects.annotate(
            is_live=Exists(Worker.objects.live().filter(pk=OuterRef("pk"))),
            leads=Exists(Leader.objects.filter(worker=OuterRef("name"), lease_until__gt=Now())),
            running=Subquery(running.values(n=Func("pk", function="count", output_field=IntegerField()))),
        )

    def worker(self, worker: Worker) -> str:
        return cells.with_note(worker.name, f"Process {worker.pid} on {worker.host}")

    def state(self, worker: Any) -> str:
        alive = cells.badge("live" if worker.is_live else "silent")
        return format_html("{} {}", alive, cells.badge("leader")) if worker.leads else alive

    def load(self, worker: Any) -> str:
        busy = f"{min(worker.running, worker.threads)} of {cells.counted(worker.threads, 'thread')} busy"
        more = (
            worker.running - worker.threads
        )  # Short tasks are claimed ahead, and urgent ones have spare threads.
        return cells.with_note(busy, f"It holds {cells.counted(more, 'more task')}") if more > 0 else busy

    @display(description="Queues")
    def serves(self, worker: Worker) -> str:
        return ", ".join(worker.queues)

    def started(self, worker: Worker) -> str:
        return cells.when(worker.started_at)

    def last_heard(self, worker: Worker) -> str:
        return cells.when(worker.seen_at)
