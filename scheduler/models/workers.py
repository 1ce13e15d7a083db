"""The worker processes, their leader, and the queues that are paused."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Now


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=Now() - timedelta(seconds=settings.TASK_LEASE_SECONDS))


class Worker(models.Model):
    """One worker process. Its current tasks are those in PROCESSING that carry its name."""

    name = models.TextField(primary_key=True)
    host = models.TextField()
    pid = models.IntegerField()
    threads = models.IntegerField()
    queues = models.JSONField(default=list)
    # The server process of its heartbeat's connection, which ends when the worker does. Null behind a pooler.
    backend_pid = models.IntegerField(null=True, blank=True)
    started_at = models.DateTimeField(db_default=Now())
    seen_at = models.DateTimeField(db_default=Now())

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Leader(models.Model):
    """The lease on sweeping. There is one row at most."""

    id = models.BooleanField(primary_key=True, default=True)
    worker = models.TextField()
    lease_until = models.DateTimeField()

    class Meta:
        constraints = [models.CheckConstraint(name="one_leader", condition=models.Q(id=True))]


class PausedQueue(models.Model):
    name = models.TextField(primary_key=True)
    paused_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return self.name
