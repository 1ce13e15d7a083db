import pytest

from scheduler import running
from scheduler.models import Task
from scheduler.store import outcomes, queries
from scheduler.store.states import State
from scheduler.worker import sweep
from tests.actors import echo
from tests.scheduler.steps import claim, crash, end, expire_leases, rescue, task_of

pytestmark = pytest.mark.usefixtures("db")


def test_a_crash_is_counted_apart_from_errors():
    message = echo.send_with_options(max_retries=0)
    for _ in range(4):
        crash(message)

    task = task_of(message)
    assert (task.state, task.attempts, task.crashes) == (State.SCHEDULED, 0, 4)
    assert {attempt.outcome for attempt in task.history.all()} == {"crashed"}


def test_a_crash_while_running_alone_makes_a_dead_letter():
    message = echo.send()
    run = claim(message)
    queries.mark_alone(run.claim.id, run.claim.token)
    expire_leases()
    rescue()
    assert task_of(message).state == State.FAILED


def test_the_tasks_of_one_crash_return_at_different_times():
    for _ in range(8):
        claim(echo.send())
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
