"""The section's pages, in the order of the sidebar."""

from dashboard.admin.sections.tasks import actors, limits, queues, schedules, tasks, workers
from dashboard.admin.shared.pages import Menu
from scheduler.models import Limit, PausedQueue, Schedule, Task, TimingTotal, Worker

PAGES: Menu = {
    Task: tasks.TaskPage,
    TimingTotal: actors.ActorPage,
    PausedQueue: queues.QueuePage,
    Limit: limits.LimitPage,
    Worker: workers.WorkerPage,
    Schedule: schedules.SchedulePage,
}
