"""The figures behind the overview's charts."""

from datetime import datetime, timedelta

from django.db.models import Sum
from django.utils import timezone

from dashboard.admin.shared.charts import Chart, Column
from importer.delivery.status import ramp
from importer.feeds.history import totals_by_day
from scheduler.models import AttemptTotal
from scheduler.store.states import Outcome

DAYS = 14
HOURS = 24
RAMP_DAYS_EACH_WAY = 7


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
