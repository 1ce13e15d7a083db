"""What every way of waking must do."""

from scheduler.broker import waking
from scheduler.store.states import State
from tests.actors import echo
from tests.harness import using_redis
from tests.scheduler.steps import in_state, in_threads


def test_a_wake_up_reaches_a_waiter_of_its_queue_and_no_other(redis):
    waking.wake(["a"])
    assert in_threads(lambda: waking.wait("a", 1), lambda: waking.wait("b", 0.15)) == [True, False]
    assert waking.is_up()


def test_tasks_run_while_the_broker_is_away(start_worker, tmp_path, caplog):
    with using_redis({"REDIS_URL": f"unix://{tmp_path}/absent.sock"}):
        worker = start_worker()
        in_state(echo.send(), State.SUCCEEDED)
        in_state(echo.send_with_options(delay=50), State.SUCCEEDED)
        assert not waking.is_up()
        worker.stop()
    assert "Redis is away" in caplog.text
