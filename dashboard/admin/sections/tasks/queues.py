"""Queues: how much waits in each, and pausing one."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from dashboard.admin.shared.actions import action
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import Result
from scheduler import control
from scheduler.models import PausedQueue
from scheduler.store import counts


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


class QueuePage(Page):
    """Only a paused queue has a record, so the list comes from the statistics."""

    title, icon = "Queues", "stacks"
    needs_workers = True

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(request, "view")
        served = counts.workers_by_queue()
        queues = [(queue, served[queue.name]) for queue in counts.queue_stats()]
        return self.render(request, "dashboard/tasks/queues.html", self.title, queues=queues, live=True)
