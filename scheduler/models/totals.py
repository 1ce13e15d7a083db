"""Running totals of tasks and attempts, which stay quick to read and outlast pruning."""

from django.db import models

from scheduler.store.states import Outcome, State


class TaskCount(models.Model):
    """A change in the number of tasks, appended by triggers. Sums are exact, and no writer waits."""

    queue = models.TextField()
    state = models.TextField(choices=State.choices)
    tasks = models.BigIntegerField()


class AttemptTotal(models.Model):
    """Attempts by the hour in which they ended. Rows add up, and pruning only folds old hours into one."""

    hour = models.DateTimeField(db_index=True)
    actor = models.TextField()
    outcome = models.TextField(choices=Outcome.choices)
    attempts = models.BigIntegerField()
    seconds = models.FloatField()


class TimingTotal(models.Model):
    """Histograms of how long attempts ran, and how long they waited to start. Rows of one bucket add up."""

    class Measure(models.TextChoices):
        DURATION = "duration"
        WAIT = "wait"

    hour = models.DateTimeField(db_index=True)
    actor = models.TextField()
    measure = models.TextField(choices=Measure.choices)
    bucket = models.FloatField(help_text="Its upper bound, in seconds.")
    attempts = models.BigIntegerField()
    seconds = models.FloatField()
