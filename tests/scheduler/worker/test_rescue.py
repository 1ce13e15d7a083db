import time
from datetime import timedelta

import pytest
from django.db.models.functions import Now

from scheduler import running
from scheduler.models import Leader, Task, Worker
from scheduler.store import outcomes, queries
from scheduler.store.states import State
from scheduler.worker import sweep
from scheduler.worker.leadership import Leadership
from tests.actors import echo
from tests.scheduler.steps import claim, crash, end, expire_leases, rescue, task_of

pytestmark = pytest.mark.usefixtures("db")


def test_a_crash_is_counted_apart_from_errors():
    message = echo.send_with_options(max_retries=0)
    for _ in range(4):
        crash(message)

    task = task_of(message)
    assert (task.state, task.attempts, task.crashes) == (State.ENQUEUED, 0, 4)
    assert {attempt.outcome for attempt in task.history.all()} == {"crashed"}


def test_a_crash_while_running_alone_makes_a_dead_letter():
    message = echo.send()
    run = claim(message)
    queries.mark_alone(run.claim.id, run.claim.token)
    expire_leases()
    rescue()
    assert task_of(message).state == State.FAILED


def test_tasks_return_at_once_after_a_first_crash_and_at_different_times_after_a_second():
    messages = [echo.send() for _ in range(8)]
    for message in messages:
        crash(message)
    assert Task.objects.filter(state=State.ENQUEUED).count() == 8

    for message in messages:
        claim(message)
    expire_leases()
    assert rescue() == 8
    assert len(set(Task.objects.values_list("run_at"))) == 8


def test_a_renewed_lease_is_left_alone():
    run = claim(echo.send())
    expire_leases()
    queries.renew([run.as_row()])
    assert rescue() == 0


def test_nothing_is_rescued_until_postgresql_has_been_up_for_a_lease(settings):
    claim(echo.send())
    expire_leases()
    settings.TASK_LEASE_SECONDS = 86_400
    assert sweep.rescue() == 0


def test_a_rescued_run_can_neither_renew_nor_end_the_newer_one():
    message = echo.send()
    old = crash(message)
    new = claim(message)
    expire_leases()
    before = Task.objects.values().get()

    queries.renew([old.as_row()])
    end(old, "old")
    assert Task.objects.values().get() == before

    end(new, "new")
    assert task_of(message).result == "new"


def test_the_newer_ending_counts_when_one_worker_records_both():
    message = echo.send()
    old = crash(message)
    new = claim(message)
    new.settle(outcomes.after_success("new"))
    old.settle(outcomes.after_success("old"))
    running.record([new, old])
    assert task_of(message).result == "new"


@pytest.mark.parametrize(
    ("connection", "rescued"),
    [({}, 0), ({"backend_pid": 1}, 1), ({"backend_pid": None}, 1)],
    ids=["open", "closed", "behind a pooler"],
)
def test_a_silent_worker_keeps_its_whole_lease_only_while_it_is_connected(settings, connection, rescued):
    worker = Leadership(1, [])
    worker.beat_if_due()
    claim(echo.send(), worker.name)
    settings.TASK_LEASE_SECONDS = 0.5
    Worker.objects.update(seen_at=Now() - timedelta(hours=1), **connection)
    Task.objects.update(lease_until=Now() + timedelta(minutes=10))
    assert sweep.rescue(disconnected_seconds=0.4) == 0  # Its task's lease is still being renewed.
    assert sweep.rescue(disconnected_seconds=-600) == rescued


def test_a_supervisor_frees_the_tasks_and_the_lead_of_its_dead_child_at_once():
    dead = Leadership(1, [])
    dead.beat_if_due()
    lost, other = claim(echo.send(), dead.name), claim(echo.send(), "alive")
    assert sweep.rescue_worker(dead.name) == 1
    assert (task_of(lost).state, task_of(other).state) == (State.ENQUEUED, State.PROCESSING)
    assert not Leader.objects.exists()


def test_a_search_for_dead_workers_that_sat_through_a_stall_rescues_nothing(settings, monkeypatch, redis):
    def after_a_stall(*args, **options):
        time.sleep(0.3)
        found = lock_expired(*args, **options)
        assert found
        return found

    claim(echo.send())
    expire_leases()
    settings.TASK_LEASE_SECONDS, lock_expired = 0.5, queries.lock_expired
    monkeypatch.setattr(queries, "lock_expired", after_a_stall)
    leader = Leadership(1, [])
    leader.is_leader = True
    leader.sweep_if_leader()
    assert Task.objects.get().state == State.PROCESSING
