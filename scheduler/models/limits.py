"""Limits on how many tasks run at once and how fast they start, across all workers."""

from datetime import timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from scheduler.recurrence import interval_in_words

MOST_TASKS = 1_000_000
LONGEST_PERIOD = timedelta(days=366)
_COUNT = [
    MinValueValidator(1, "A concurrency or rate must be at least 1. To stop a queue, pause it."),
    MaxValueValidator(MOST_TASKS, f"A concurrency or rate must be at most {MOST_TASKS:,}."),
]
_PERIOD = "The period must be between a second and a year."


class Limit(models.Model):
    """A task that a limit holds back stays ready in its place, and uses no attempt and no thread."""

    class Scope(models.TextChoices):
        ACTOR = "actor"
        QUEUE = "queue"

    scope = models.CharField(max_length=5, choices=Scope.choices)
    name = models.CharField(max_length=200)
    concurrency = models.PositiveIntegerField(
        null=True, blank=True, validators=_COUNT, help_text="The most tasks that run at once."
    )
    rate = models.PositiveIntegerField(
        null=True, blank=True, validators=_COUNT, help_text="The most tasks that start in one period."
    )
    period = models.DurationField(
        default=timedelta(seconds=1),
        validators=[
            MinValueValidator(timedelta(seconds=1), _PERIOD),
            MaxValueValidator(LONGEST_PERIOD, _PERIOD),
        ],
    )
    next_start_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["scope", "name"]
        constraints = [
            models.UniqueConstraint(
                name="one_limit_each",
                fields=["scope", "name"],
                violation_error_message="It has a limit already.",
            ),
            models.CheckConstraint(
                name="limit_limits_something",
                condition=Q(concurrency__isnull=False) | Q(rate__isnull=False),
                violation_error_message="Give a concurrency, a rate or both.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.scope} {self.name}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new rate holds at once, and does not first sit out the pause that the old one had set."""
        stored = Limit.objects.filter(pk=self.pk).values_list("rate", "period", "next_start_at").first()
        self.next_start_at = stored[2] if stored and stored[:2] == (self.rate, self.period) else None
        super().save(*args, **kwargs)

    @property
    def rate_in_words(self) -> str:
        return f"{self.rate:,} every {interval_in_words(self.period).removeprefix('1 ')}" if self.rate else ""

    @property
    def in_words(self) -> str:
        at_once = f"{self.concurrency:,} at once" if self.concurrency else ""
        return " and ".join(filter(None, (at_once, self.rate_in_words)))

    def as_json(self) -> dict[str, Any]:
        rate = {"rate": self.rate, "periodSeconds": self.period.total_seconds() if self.rate else None}
        return {"scope": self.scope, "name": self.name, "concurrency": self.concurrency} | rate
