"""Which tasks a worker takes on."""

from datetime import timedelta

import pytest
from django.db.models.functions import Now

from scheduler import running
from scheduler.broker import ready_set
from scheduler.models import Task
from scheduler.store import outcomes
from scheduler.store.states import State
from scheduler.worker import consumer, sweep
from scheduler.worker.capacity import Floor
from scheduler.worker.consumer import ClaimingConsumer
from tests.actors import echo
from tests.scheduler.steps import task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


@pytest.fixture
def floor(monkeypatch):
    monkeypatch.setattr(consumer, "WAIT_SECONDS", 0)
    monkeypatch.setattr(ready_set, "WAIT_SECONDS", 0.01)
    return Floor(threads=2)


def send(count=1, queue="default", **fields):
    messages = [echo.broker.enqueue(echo.message().copy(queue_name=queue, **fields)) for _ in range(count)]
    sweep.replenish()
    return messages


def take_all(source):
    return list(iter(source.__next__, None))


def record(floor, *runs):
    for run in runs:
        run.settle(outcomes.after_success(None))
        floor.hand_in(run)
    ended = floor.wait_for_ended(0)
    running.record(ended)
    floor.release(ended)


def test_no_more_is_claimed_than_there_are_threads(floor):
    oldest = send(5)[:2]
    runs = take_all(ClaimingConsumer("default", floor, "test"))
    assert [run.message_id for run in runs] == [message.message_id for message in oldest]
    assert ready_set.size("default") == 3


def test_ticks_and_deliveries_each_have_a_thread_that_nothing_else_can_fill(floor):
    taken = {}
    for queue in ("default", "imports", "delivery", "system"):
        send(3, queue)
        taken[queue] = len(take_all(ClaimingConsumer(queue, floor, "test")))
    assert taken == {"default": 2, "imports": 0, "delivery": 1, "system": 1}


def test_a_task_that_crashed_twice_waits_for_the_others_and_then_runs_alone(floor):
    source = ClaimingConsumer("default", floor, "test")
    _, suspect, last = send(3)
    Task.objects.filter(pk=suspect.message_id).update(crashes=2)

    [first] = take_all(source)
    assert take_all(source) == []
    record(floor, first)

    [alone] = take_all(source)
    assert (alone.message_id, task_of(suspect).runs_alone) == (suspect.message_id, True)
    record(floor, alone)
    assert [run.message_id for run in take_all(source)] == [last.message_id]


def test_an_unknown_actor_waits_for_a_deploy_and_then_becomes_a_dead_letter(floor):
    new, old = send(2, actor_name="retired")
    Task.objects.filter(pk=old.message_id).update(created_at=Now() - timedelta(hours=1))

    assert take_all(ClaimingConsumer("default", floor, "test")) == []
    record(floor)

    assert (task_of(new).state, task_of(new).attempts) == (State.SCHEDULED, 0)
    assert task_of(old).state == State.FAILED
    assert "JOBMILL_ACTOR_MODULES" in task_of(old).error


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-5], lambda text: text.replace('"options":{}', '"options":3')]
)
def test_a_damaged_message_does_not_strand_its_batch(floor, damage):
    broken, sound = send(2)
    Task.objects.filter(pk=broken.message_id).update(encoded_message=damage(task_of(broken).encoded_message))

    [run] = take_all(ClaimingConsumer("default", floor, "test"))

    assert run.message_id == sound.message_id
    assert task_of(broken).state == State.FAILED
