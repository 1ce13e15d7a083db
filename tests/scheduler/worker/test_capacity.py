"""Which tasks a worker takes on."""

import time
from datetime import timedelta

import pytest
from django.db.models.functions import Now

from scheduler import running
from scheduler.models import Attempt, Task
from scheduler.store import outcomes, queries
from scheduler.store.states import State
from scheduler.worker import sweep
from scheduler.worker.capacity import Capacity
from scheduler.worker.consumer import QueueConsumer
from tests.actors import echo
from tests.scheduler.steps import expire_leases, rescue, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


@pytest.fixture
def capacity(settings):
    settings.TASK_CLAIM_AHEAD = 10
    return Capacity(threads=2)


def send(count=1, queue="default", **fields):
    messages = [echo.broker.enqueue(echo.message().copy(queue_name=queue, **fields)) for _ in range(count)]
    sweep.replenish()
    return messages


def take_all(source):
    return list(iter(source.__next__, None))


def record(capacity, *runs, seconds=None):
    for run in runs:
        run.began_at = None if seconds is None else time.monotonic() - seconds
        run.settle(outcomes.after_success(None))
        capacity.hand_in(run)
    ended = capacity.wait_for_ended(0)
    running.record(ended)
    capacity.release(ended)


def test_no_more_is_claimed_than_there_are_threads(capacity):
    oldest = send(5)[:2]
    runs = take_all(QueueConsumer("default", capacity, "test", 0))
    assert [run.message_id for run in runs] == [message.message_id for message in oldest]
    assert Task.objects.filter(state=State.ENQUEUED).count() == 3


def test_ticks_and_deliveries_each_have_a_thread_that_nothing_else_can_fill(capacity):
    taken = {}
    for queue in ("default", "imports", "delivery", "system"):
        send(3, queue)
        taken[queue] = len(take_all(QueueConsumer(queue, capacity, "test", 0)))
    assert taken == {"default": 2, "imports": 0, "delivery": 1, "system": 1}


def test_a_task_that_crashed_twice_waits_for_the_others_and_then_runs_alone(capacity):
    source = QueueConsumer("default", capacity, "test", 0)
    _, suspect, last = send(3)
    Task.objects.filter(pk=suspect.message_id).update(crashes=2)

    [first] = take_all(source)
    assert take_all(source) == []
    record(capacity, first)

    [alone] = take_all(source)
    assert (alone.message_id, task_of(suspect).runs_alone) == (suspect.message_id, True)
    record(capacity, alone)
    assert [run.message_id for run in take_all(source)] == [last.message_id]


def test_an_unknown_actor_waits_for_a_deploy_and_then_becomes_a_dead_letter(capacity):
    new, old = send(2, actor_name="retired")
    Task.objects.filter(pk=old.message_id).update(created_at=Now() - timedelta(hours=1))

    assert take_all(QueueConsumer("default", capacity, "test", 0)) == []
    record(capacity)

    assert (task_of(new).state, task_of(new).attempts) == (State.SCHEDULED, 0)
    assert task_of(old).state == State.FAILED
    assert "JOBMILL_ACTOR_MODULES" in task_of(old).error


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-5], lambda text: text.replace('"options":{}', '"options":3')]
)
def test_a_damaged_message_does_not_strand_its_batch(capacity, damage):
    broken, sound = send(2)
    Task.objects.filter(pk=broken.message_id).update(encoded_message=damage(task_of(broken).encoded_message))

    [run] = take_all(QueueConsumer("default", capacity, "test", 0))

    assert run.message_id == sound.message_id
    assert task_of(broken).state == State.FAILED


def test_lower_priorities_are_claimed_first_and_then_the_oldest(capacity, declare):
    late = declare(lambda: None, actor_name="late", priority=10).send()
    first, second = echo.send(), echo.send()
    urgent = echo.send_with_options(priority=-1)
    runs = take_all(QueueConsumer("default", Capacity(threads=4), "test", 0))
    assert [run.message_id for run in runs] == [each.message_id for each in (urgent, first, second, late)]


def claim_sizes(source, capacity, durations):
    sizes = []
    for seconds in durations:
        runs = take_all(source)
        sizes.append(len(runs))
        record(capacity, *runs, seconds=seconds)
    return sizes


@pytest.fixture
def patient(monkeypatch):
    """However slow this machine is, what has ended still counts as recent and as short."""
    monkeypatch.setattr("scheduler.worker.capacity.AHEAD_SECONDS", 600)
    monkeypatch.setattr("scheduler.worker.capacity.SHORT_SECONDS", 30)


def test_claims_grow_while_tasks_prove_short_and_shrink_at_the_first_long_one(capacity, patient):
    send(60)
    source = QueueConsumer("default", capacity, "test", 0)
    assert claim_sizes(source, capacity, [0, 0, 0, 0, 60, 60, 0]) == [2, 4, 8, 12, 12, 2, 2]


def test_a_crash_charges_nothing_to_tasks_that_were_claimed_ahead(capacity, patient):
    send(14)
    source = QueueConsumer("default", capacity, "test", 0)
    claim_sizes(source, capacity, [0, 0])
    runs = take_all(source)
    due = dict(Task.objects.values_list("pk", "run_at"))
    runs[2].began_at = time.monotonic()
    queries.renew([run.as_row() for run in runs])

    expire_leases()
    assert rescue() == 8

    tasks = [task_of(run) for run in runs]
    assert [(task.attempts, task.crashes) for task in tasks] == [(0, 1)] * 3 + [(0, 0)] * 5
    assert {(task.state, task.started_at, task.run_at == due[task.pk]) for task in tasks[3:]} == {
        (State.ENQUEUED, None, True)
    }
    assert Attempt.objects.filter(outcome="crashed").count() == 3


def test_a_task_that_kills_workers_cannot_hide_among_those_claimed_ahead():
    message = echo.send()
    for _ in range(3):
        [claim] = queries.claim_next("default", "test", 1, free_threads=0)
        run = running.Run(claim)
        echo.broker.emit_before("process_message", run)
        expire_leases()
        rescue()
        echo.broker.emit_after("process_message", run)
        Task.objects.update(state=State.ENQUEUED)
    assert task_of(message).crashes == 2
