"""Workers, and the queues that they serve."""

from typing import Any

from django.contrib.admin import display
from django.db.models import Exists, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from dashboard.admin import cells
from dashboard.admin.actions import Result, action
from dashboard.admin.pages import Page
from scheduler import control
from scheduler.models import Leader, PausedQueue, Task, Worker
from scheduler.store import counts
from scheduler.store.states import State


@action(PausedQueue, "Pause", "pause", "scheduler.change_pausedqueue", on_records=False)
def pause_queue(name: str) -> Result:
    if name not in [queue.name for queue in counts.queue_stats()]:
        return Result(warning="There is no such queue.")
    control.pause_queue(name)
    return Result(f"Paused the queue {name}. Its running tasks will finish.")


@action(PausedQueue, "Resume", "play_arrow", "scheduler.change_pausedqueue", on_records=False)
def resume_queue(name: str) -> Result:
    if name not in [queue.name for queue in counts.queue_stats() if queue.paused]:
        return Result(warning="That queue is not paused.")
    control.resume_queue(name)
    return Result(f"Resumed the queue {name}.")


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
        return f"{worker.running} of {cells.counted(worker.threads, 'thread')} busy"

    @display(description="Queues")
    def serves(self, worker: Worker) -> str:
        return ", ".join(worker.queues)

    def started(self, worker: Worker) -> str:
        return cells.when(worker.started_at)

    def last_heard(self, worker: Worker) -> str:
        return cells.when(worker.seen_at)


class QueuePage(Page):
    """Only a paused queue has a record, so the list comes from the statistics."""

    title, icon = "Queues", "stacks"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(request, "view")
        served = counts.workers_by_queue()
        queues = [(queue, served[queue.name]) for queue in counts.queue_stats()]
        return self.render(request, "dashboard/queues.html", self.title, queues=queues, live=True)
