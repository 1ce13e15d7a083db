"""A schedule's form and page."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from lxml.html import fromstring

from dashboard.admin.sections.tasks.forms import IntervalField
from scheduler.models import Schedule, Task
from tests.actors import echo
from tests.dashboard.admin.conftest import Visitor

SCHEDULES = "/admin/scheduler/schedule/"
FORM = {"name": "report", "actor": "echo", "timezone": "UTC"}


def test_a_schedule_is_removed_outside_any_transaction(transactional_db):
    schedule = Schedule.objects.create(name="report", actor="echo", interval=timedelta(seconds=20))
    assert Visitor("Root").act("remove_schedules", schedule.pk) == "Removed 1 schedule."
    assert not Schedule.objects.exists()
    assert not Task.objects.exists()


def test_a_new_schedule_has_its_first_minutes_task_at_once(root):
    root.post(f"{SCHEDULES}add/", root.form(f"{SCHEDULES}add/") | FORM | {"cron": "* * * * *"})
    assert Task.objects.get().schedule == "report"


def test_past_runs_are_the_schedules_own(root):
    schedule = Schedule.objects.create(name="a & b", actor="echo", cron="0 9 1 1 *")
    root.act("run_schedules", schedule.pk)
    echo.send()
    (link,) = fromstring(root.read(f"{SCHEDULES}{schedule.pk}/change/")).xpath("//a[.='Past runs']/@href")
    assert [task.schedule for task in root.get(link).context["cl"].result_list] == ["a & b"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [({"interval": "12:00"}, "Give the unit"), ({"interval": "1h", "args": "[1, 2]"}, "do not fit echo")],
)
def test_a_slip_gets_one_message(root, typed, reason):
    ((message,),) = root.post(f"{SCHEDULES}add/", FORM | typed).context["form"].errors.values()
    assert reason in message


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("12 Hours", 43_200), ("1h 30m", 5_400), ("1.5 min", 90), ("12:00:00", 43_200), ("1000001s", 1_000_001)],
)
def test_an_interval_is_read_and_drawn_as_the_same_length(typed, seconds):
    field = IntervalField()
    interval = field.clean(typed)
    assert interval == field.clean(field.prepare_value(interval)) == timedelta(seconds=seconds)


@pytest.mark.parametrize("typed", ["12:00", "12", "5 ms", "2 months", "-5 min", "9999999999 weeks"])
def test_an_interval_that_could_mean_something_else_is_refused(typed):
    with pytest.raises(ValidationError):
        IntervalField().clean(typed)
