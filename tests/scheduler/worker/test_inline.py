import pytest

from scheduler.errors import AlreadyRunning
from scheduler.models import Task
from scheduler.store.states import State
from scheduler.worker.inline import run_here
from tests.actors import echo, explode, spin
from tests.scheduler.steps import claim, expire_leases

pytestmark = pytest.mark.usefixtures("db")


def keyed():
    return echo.message_with_options(args=(7,), no_overlap_key="feed")


def test_a_failure_is_not_retried():
    task = run_here(explode.message())
    assert (task.state, task.attempts) == (State.FAILED, 1)


def test_a_waiting_task_with_the_key_is_the_one_that_runs():
    waiting = echo.broker.enqueue(keyed(), delay=60_000)
    task = run_here(keyed())
    assert (str(task.pk), task.result) == (waiting.message_id, 7)


def test_a_running_task_with_the_key_refuses_until_its_process_is_known_dead(settings):
    claim(echo.broker.enqueue(keyed()))
    with pytest.raises(AlreadyRunning):
        run_here(keyed())

    expire_leases()
    settings.TASK_LEASE_SECONDS = 0.5
    task = run_here(keyed())
    assert (task.state, task.crashes, Task.objects.count()) == (State.SUCCEEDED, 1, 1)


@pytest.mark.django_db(transaction=True)
def test_the_time_limit_holds(settings):
    settings.TASK_LEASE_SECONDS = 1
    assert run_here(spin.message()).error == "TimeLimitExceeded"
