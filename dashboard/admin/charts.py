"""Stacked bar charts, drawn as plain HTML so that they refresh, scale and go dark like any other part."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

from django.db.models import Sum
from django.utils import timezone

from importer.delivery.status import ramp
from importer.feeds.history import totals_by_day
from scheduler.models import AttemptTotal
from scheduler.store.states import Outcome

DAYS = 14
HOURS = 24
RAMP_DAYS_EACH_WAY = 7
MOST_LABELS = 5


@dataclass(frozen=True)
class Column:
    label: str
    values: Mapping[str, int]
    ceiling: int | None = None  # Drawn behind the bar.


@dataclass(frozen=True)
class Chart:
    tones: dict[str, str]  # Of each series, from the bottom of the stack.
    columns: list[Column]

    @property
    def totals(self) -> list[tuple[str, str, int]]:
        return [
            (name, tone, sum(c.values.get(name, 0) for c in self.columns))
            for name, tone in self.tones.items()
        ]

    @property
    def is_empty(self) -> bool:
        return not any(total for *_, total in self.totals)

    @property
    def top(self) -> int:
        """The least round number that holds every column and has a whole half."""
        highest = max(
            max(column.ceiling or 0, sum(column.values.get(name, 0) for name in self.tones))
            for column in self.columns
        )
        steps = (step * int(10**power) for power in count() for step in (2, 4, 6, 8, 10))
        return next(step for step in steps if step >= highest)

    @property
    def axis(self) -> tuple[int, int, int]:
        return self.top, self.top // 2, 0

    def drawn(self) -> list[dict[str, object]]:
        top, every = self.top, -(-len(self.columns) // MOST_LABELS)
        return [
            {
                "label": column.label,
                "is_labelled": (len(self.columns) - place) % every == every // 2,
                "ceiling": column.ceiling,
                "ceiling_height": 100 * (column.ceiling or 0) / top,
                "parts": [
                    (name, tone, value, 100 * value / top)
                    for name, tone in self.tones.items()
                    for value in [column.values.get(name, 0)]
                ],
            }
            for place, column in enumerate(self.columns, 1)
        ]


def listings_by_day(now: datetime) -> Chart:
    days = [timezone.localdate(now) - timedelta(days=back) for back in reversed(range(DAYS))]
    totals = totals_by_day(days[0])
    columns = [Column(f"{day.day} {day:%b}", totals.get(day, {})) for day in days]
    return Chart({"new": "good", "updated": "busy", "failed": "bad"}, columns)


def attempts_by_hour(now: datetime) -> Chart:
    this_hour = now.replace(minute=0, second=0, microsecond=0)
    hours = [this_hour - timedelta(hours=back) for back in reversed(range(HOURS))]
    rows = (
        AttemptTotal.objects.filter(hour__gte=hours[0])
        .values_list("hour", "outcome")
        .annotate(Sum("attempts"))
    )
    sums = {(hour, outcome): attempts for hour, outcome, attempts in rows}
    series = {"succeeded": [Outcome.SUCCEEDED], "failed": [Outcome.FAILED, Outcome.CRASHED]}
    columns = [
        Column(
            f"{timezone.localtime(hour):%H:%M}",
            {
                name: sum(sums.get((hour, outcome), 0) for outcome in outcomes)
                for name, outcomes in series.items()
            },
        )
        for hour in hours
    ]
    return Chart({"succeeded": "good", "failed": "bad"}, columns)


def warm_up(now: datetime) -> Chart:
    columns = [
        Column(f"{day.day.day} {day.day:%b}", {"sent": day.sent, "planned": day.projected}, day.quota)
        for day in ramp(now, past=RAMP_DAYS_EACH_WAY, ahead=RAMP_DAYS_EACH_WAY)
    ]
    return Chart({"sent": "busy", "planned": "planned"}, columns)
