import time
from contextlib import ExitStack

import pytest

from scheduler.errors import Defer
from scheduler.locks import limited
from scheduler.store.states import State
from tests.actors import echo
from tests.harness import eventually, using_redis, work_off
from tests.scheduler.steps import claim, inside, task_of

pytestmark = pytest.mark.usefixtures("redis")


def wait_for(name, limit=1):
    """The seconds by which a task would be put back, or 0 if it gets a place."""
    try:
        with limited(name, limit):
            return 0
    except Defer as deferral:
        return deferral.seconds


def test_places_are_limited_by_name_and_freed_by_any_exit():
    with ExitStack() as holders:
        holders.enter_context(limited("a.example", 2))
        with pytest.raises(KeyError), limited("a.example", 2):  # noqa: PT012
            assert wait_for("a.example", 2)
            assert not wait_for("b.example", 2)
            raise KeyError
        assert not wait_for("a.example", 2)


def test_a_task_that_must_wait_is_put_back_without_using_an_attempt(db, declare):
    @declare(max_retries=0)
    def polite():
        with limited("a.example", 1):
            pass

    message = polite.send()
    with limited("a.example", 1):
        work_off(ignore_delays=True, limit=5)
    task = task_of(message)
    assert (task.state, task.attempts, task.progress_text) == (State.SCHEDULED, 0, "Waiting for a.example")

    work_off(ignore_delays=True)
    assert task_of(message).state == State.SUCCEEDED


def test_a_place_expires_unless_its_holder_lives_to_renew_it(redis, settings):
    settings.TASK_LEASE_SECONDS = 1.5
    with limited("a.example", 1):
        [key] = redis.keys()
        first_expiry = redis.pexpiretime(key)
        assert 0 < first_expiry <= (time.time() + 1.5) * 1000 + 1
        eventually(lambda: redis.pexpiretime(key) > first_expiry)


def test_a_crowd_spreads_its_returns_out():
    with limited("a.example", 1):
        waits = [wait_for("a.example") for _ in range(300)]
    assert waits[0] <= 2
    assert max(waits) > 3


def test_without_redis_a_workers_task_waits_but_a_command_goes_on(db, tmp_path):
    with using_redis({"REDIS_URL": f"unix://{tmp_path}/absent.sock"}):
        assert not wait_for("a.example")
        with inside(claim(echo.send())):
            assert wait_for("a.example")
