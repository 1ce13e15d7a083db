from datetime import timedelta

import periodiq
import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from scheduler.actors import send_tick
from scheduler.models import Schedule, Task
from scheduler.periodic.schedules import create_due_tasks, sync_declared
from scheduler.periodic.slots import start_of_minute
from scheduler.store.states import State
from scheduler.worker import sweep
from tests.harness import work_off
from tests.scheduler.steps import in_threads

pytestmark = pytest.mark.usefixtures("db", "redis")
SECOND, MINUTE, HOUR = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def minute():
    return start_of_minute(timezone.now())


def stored(next_slot, name="mine", actor="echo", **fields):
    [schedule] = Schedule.objects.bulk_create([Schedule(name=name, actor=actor, **fields)])
    Schedule.objects.filter(pk=schedule.pk).update(next_slot=next_slot)
    return schedule


def slots(name="mine", **filters):
    return list(
        Task.objects.filter(schedule=name, **filters).order_by("run_at").values_list("run_at", flat=True)
    )


@pytest.mark.django_db(transaction=True)
def test_ticks_that_race_make_one_task_a_slot(minute):
    stored(minute + 20 * SECOND, interval=20 * SECOND)

    ticks = in_threads(*[lambda: send_tick(minute)] * 4)
    in_threads(*[lambda: create_due_tasks(minute)] * 4)

    assert len({tick.message_id for tick in ticks}) == 1
    assert slots() == [minute + seconds * SECOND for seconds in (20, 40, 60)]


def test_a_worker_whose_clock_is_behind_still_plans_the_ticks_minute(minute):
    ahead = minute + 5 * MINUTE
    stored(ahead + 30 * SECOND, interval=30 * SECOND)
    send_tick(ahead)
    work_off(limit=1)
    assert slots() == [ahead + 30 * SECOND, ahead + MINUTE]


def test_after_downtime_a_schedule_runs_once(minute):
    stored(minute - 3 * HOUR, cron="* * * * *", args=["hello"])
    create_due_tasks(minute)
    assert slots() == [minute - 3 * HOUR, minute + MINUTE]
    assert Task.objects.filter(schedule="mine").first().message.args == ("hello",)


@pytest.mark.parametrize("workers_return_first", [True, False])
def test_slots_made_just_before_the_downtime_do_not_add_to_that_once(minute, workers_return_first):
    before = minute - 3 * HOUR
    stored(before + 10 * SECOND, interval=10 * SECOND)
    create_due_tasks(before)
    Task.objects.exclude(schedule="mine").delete()
    Task.objects.update(state=State.SCHEDULED)  # As they were when their time had not come.

    sweep.promote()
    if workers_return_first:
        work_off()
    create_due_tasks(minute)

    assert slots(run_at__lte=minute, state__in=[State.ENQUEUED, State.SUCCEEDED]) == [before + MINUTE]
    assert len(slots(state=State.CANCELLED)) == 5


def test_an_edit_a_pause_and_a_deletion_take_effect_at_once():
    schedule = Schedule.objects.create(name="mine", actor="echo", interval=10 * SECOND)
    schedule.interval = MINUTE
    schedule.save()
    assert {slot.second for slot in slots()} == {0}

    schedule.paused = True
    schedule.save()
    create_due_tasks(timezone.now() + HOUR)
    assert slots(run_at__gt=timezone.now()) == []

    schedule.paused = False
    schedule.save()
    assert slots()
    schedule.delete()
    assert slots(run_at__gt=timezone.now()) == []


def test_a_broken_schedule_keeps_its_reason_and_stops_no_other(minute):
    stored(minute, name="broken", actor="retired", interval=HOUR)
    stored(minute, interval=HOUR)
    create_due_tasks(minute)
    assert Schedule.objects.get(name="broken").error == "No actor is named 'retired'."
    assert minute in slots()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"actor": "retired"}, "No actor"),
        ({"cron": "daily"}, "not a cron rule"),
        ({"args": {"a": 1}}, "JSON list"),
        ({"args": [1, 2]}, "do not fit echo: too many"),
        ({"kwargs": {"valeu": 1}}, "valeu"),
    ],
)
def test_a_wrong_edit_is_refused(fields, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Schedule(**{"name": "mine", "actor": "echo", "cron": "@daily"} | fields).full_clean()


def test_a_declared_schedule_follows_the_code_and_keeps_edits_while_the_code_stays(declare, minute, settings):
    actor = declare(lambda: None, actor_name="report", schedule="0 9 * * *")
    row = Schedule.objects.filter(name="report")

    def synced():
        sync_declared(minute)
        return row.values_list("cron", "timezone").first()

    assert synced() == ("0 9 * * *", "UTC")
    row.update(cron="0 7 * * *")
    assert synced() == ("0 7 * * *", "UTC")
    settings.TIME_ZONE = "Europe/Paris"
    assert synced() == ("0 9 * * *", "Europe/Paris")
    actor.options = {"periodic": periodiq.cron("5 4 * * *")}
    assert synced() == ("5 4 * * *", "Europe/Paris")
    actor.options = {}
    assert synced() is None


def test_a_new_schedule_does_not_skip_its_first_minute():
    Schedule.objects.create(name="mine", actor="echo", cron="* * * * *")
    assert len(slots()) == 1


@pytest.mark.django_db(transaction=True)
def test_a_schedule_can_be_deleted_outside_a_transaction():
    Schedule.objects.create(name="mine", actor="echo", interval=HOUR).delete()
    assert not Schedule.objects.exists()
