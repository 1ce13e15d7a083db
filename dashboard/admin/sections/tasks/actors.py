"""Each actor's throughput, failures and 95th percentile, over the last day."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from dashboard.admin.shared import cells
from dashboard.admin.shared.charts import Chart, Column
from dashboard.admin.shared.pages import Page
from scheduler.models import AttemptTotal
from scheduler.store import timings
from scheduler.store.states import Outcome
from scheduler.store.timings import BOUNDS, Histogram

HOURS = 24
PERCENT = 95
SERIES = {Outcome.SUCCEEDED: "succeeded", Outcome.FAILED: "failed", Outcome.CRASHED: "failed"}


def bound_in_words(bound: float | None) -> str:
    """A histogram knows only which bucket holds a percentile, so that is all that is claimed."""
    if bound is None:
        return "nothing timed"
    return f"over {_exactly(BOUNDS[-2])}" if math.isinf(bound) else f"under {_exactly(bound)}"


def _exactly(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:g} ms"
    return f"{seconds:g} s" if seconds < 60 else f"{seconds / 60:g} min"


@dataclass(frozen=True)
class PercentileChart:
    """The bars rise by one step for each bucket, so that milliseconds and minutes both show."""

    labels: list[str]
    histograms: list[Histogram]

    @property
    def overall(self) -> str:
        return bound_in_words(sum(self.histograms, Histogram()).percentile(PERCENT))

    @property
    def chart(self) -> Chart:
        bounds = (histogram.percentile(PERCENT) for histogram in self.histograms)
        steps = (0 if bound is None else BOUNDS.index(bound) + 1 for bound in bounds)
        return Chart(
            {"step": "busy"},
            [Column(label, {"step": n}) for label, n in zip(self.labels, steps, strict=True)],
        )

    @property
    def axis(self) -> list[str]:
        bounds = (BOUNDS[step - 1] if step else 0 for step in self.chart.axis)
        return ["> 1 h" if math.isinf(bound) else _exactly(bound) if bound else "0" for bound in bounds]

    def drawn(self) -> list[dict[str, object]]:
        words = (bound_in_words(histogram.percentile(PERCENT)) for histogram in self.histograms)
        return [column | {"words": text} for column, text in zip(self.chart.drawn(), words, strict=True)]


def actor_charts(now: datetime) -> list[dict[str, Any]]:
    """Of the actors that ran in the last day, the busiest first."""
    this_hour = now.replace(minute=0, second=0, microsecond=0)
    hours = [this_hour - timedelta(hours=back) for back in reversed(range(HOURS))]
    labels = [f"{timezone.localtime(hour):%H:%M}" for hour in hours]
    totals = AttemptTotal.objects.filter(hour__gte=hours[0], outcome__in=SERIES)
    attempts: defaultdict[tuple[str, datetime], Counter[str]] = defaultdict(Counter)
    busiest: Counter[str] = Counter()
    for actor, hour, outcome, count in totals.values_list("actor", "hour", "outcome").annotate(
        Sum("attempts")
    ):
        attempts[actor, hour][SERIES[Outcome(outcome)]] += count
        busiest[actor] += count
    measured = {measure: timings.by_actor_and_hour(measure, hours[0]) for measure in ("duration", "wait")}

    def charts_of(actor: str) -> dict[str, Any]:
        columns = [Column(label, attempts[actor, hour]) for label, hour in zip(labels, hours, strict=True)]
        failed = sum(column.values["failed"] for column in columns)
        return {
            "name": actor,
            "failed": failed and cells.percentage(failed / busiest[actor]),
            "attempts": Chart({"succeeded": "good", "failed": "bad"}, columns),
        } | {
            name: PercentileChart(labels, [by[actor, hour] for hour in hours])
            for name, by in measured.items()
        }

    return [charts_of(actor) for actor, _ in busiest.most_common()]


class ActorPage(Page):
    """An actor has no record of its own, so the page comes from the totals."""

    title, icon = "Actors", "bar_chart"
    needs_workers = True

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(request, "view")
        context = {"actors": actor_charts(timezone.now()), "live": True}
        return self.render(request, "dashboard/tasks/actors.html", self.title, **context)
