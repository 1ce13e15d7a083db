"""The scheduler's tables."""

from scheduler.models.schedules import Schedule
from scheduler.models.tasks import Attempt, AttemptTotal, Task, TaskCount
from scheduler.models.workers import Leader, PausedQueue, Worker

__all__ = ["Attempt", "AttemptTotal", "Leader", "PausedQueue", "Schedule", "Task", "TaskCount", "Worker"]
