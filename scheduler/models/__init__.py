"""The scheduler's tables."""

from scheduler.models.limits import Limit
from scheduler.models.places import Place
from scheduler.models.schedules import Schedule
from scheduler.models.tasks import Attempt, OpenGroup, Task
from scheduler.models.totals import AttemptTotal, TaskCount, TimingTotal
from scheduler.models.workers import Leader, PausedQueue, Worker

__all__ = [
    "Attempt",
    "AttemptTotal",
    "Leader",
    "Limit",
    "OpenGroup",
    "PausedQueue",
    "Place",
    "Schedule",
    "Task",
    "TaskCount",
    "TimingTotal",
    "Worker",
]
