"""Rules that create tasks at set times."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from scheduler.models.tasks import Task
from scheduler.process.registry import actors, check_arguments
from scheduler.recurrence import Rule
from scheduler.signals import schedule_saved
from scheduler.store.states import State


def default_zone() -> str:
    return str(settings.TIME_ZONE)


class Schedule(models.Model):
    name = models.CharField(max_length=200, unique=True)
    actor = models.CharField(max_length=200)
    args = models.JSONField(default=list, blank=True)
    kwargs = models.JSONField(default=dict, blank=True)
    cron = models.CharField(max_length=200, blank=True, help_text="Five fields, such as 0 9 * * MON-FRI.")
    interval = models.DurationField(null=True, blank=True, help_text="In place of a cron rule.")
    timezone = models.CharField("time zone", max_length=64, default=default_zone)
    paused = models.BooleanField(default=False)

    next_slot = models.DateTimeField(null=True, editable=False, help_text="The first that has no task yet.")
    declared_rule = models.TextField(blank=True, editable=False, help_text="The rule that the code gives.")
    error = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                name="schedule_has_one_rule",
                condition=Q(cron="", interval__isnull=False) | (~Q(cron="") & Q(interval=None)),
                violation_error_message="Give either a cron rule or an interval.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new or edited schedule takes effect at once: its tasks up to the next tick are made here."""
        with transaction.atomic():
            now = timezone.now()
            self.next_slot = next(self.rule.slots_after(now), None)
            self.error = ""
            stored_name = Schedule.objects.select_for_update().filter(pk=self.pk).values_list("name").first()
            super().save(*args, **kwargs)
            if stored_name:
                _withdraw_tasks_ahead(stored_name[0])
            schedule_saved.send(Schedule, schedule=self, now=now)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            _withdraw_tasks_ahead(self.name)
            return super().delete(*args, **kwargs)

    @property
    def rule(self) -> Rule:
        return Rule(self.cron, self.interval, self.timezone)

    def upcoming(self, now: datetime) -> Iterator[datetime]:
        return iter(()) if self.paused else self.rule.slots_after(now)

    def clean(self) -> None:
        self.args, self.kwargs = self.args or [], self.kwargs or {}
        if not isinstance(self.args, list) or not isinstance(self.kwargs, dict):
            raise ValidationError("Args must be a JSON list, and kwargs a JSON object.")
        if self.actor not in actors():
            raise ValidationError({"actor": f"No actor is named {self.actor!r}."})
        try:
            check_arguments(self.actor, self.args, self.kwargs)
            self.rule.check(timezone.now())
        except ValueError as error:
            raise ValidationError(str(error)) from None


def _withdraw_tasks_ahead(schedule: str) -> None:
    ahead = Task.objects.filter(state=State.SCHEDULED, run_at__gt=Now(), schedule=schedule, started_at=None)
    Task.objects.filter(pk__in=list(ahead.select_for_update().values_list("pk", flat=True))).delete()
