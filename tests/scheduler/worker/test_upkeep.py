"""Dramatiq's own Worker, in this process."""

import threading
import time

import dramatiq
import pytest
from django_dramatiq.test import DramatiqTestCase
from dramatiq.middleware import Shutdown

from scheduler import control
from scheduler.errors import Cancelled, Fail
from scheduler.models import Attempt, Task, Worker
from scheduler.running import report_progress
from scheduler.store.states import State
from tests.actors import add, echo, explode
from tests.harness import eventually
from tests.scheduler.steps import in_state, task_of


@pytest.mark.usefixtures("redis")
class TestDjangoDramatiqsTestCase(DramatiqTestCase):
    def test_join_waits_for_a_pipeline_and_can_raise_for_a_dead_letter(self):
        pipe = (add.message(1) | add.message(2)).run()
        self.broker.join("default", timeout=45_000)
        self.worker.join()
        assert pipe.get_result() == 3

        explode.send("Fail")
        with pytest.raises(Fail, match="boom"):
            self.broker.join("default", timeout=45_000)
        self.broker.join("default", timeout=45_000, fail_fast=False)
        self.broker.exceptions.clear()  # As if another process had run it.
        with pytest.raises(RuntimeError, match="explode: Fail: boom"):
            self.broker.join("default", timeout=45_000)
        echo.send_with_options(delay=60_000)
        with pytest.raises(dramatiq.QueueJoinTimeout):
            self.broker.join("default", timeout=10)
        self.broker.flush_all()
        assert Task.objects.count() == 2


def test_an_async_actor_can_send_report_and_be_cancelled(start_worker, declare):
    @declare
    async def busy():
        echo.send("from a coroutine")
        dramatiq.group([add.message(1)]).run()
        with pytest.raises(Cancelled) as cancelled:  # noqa: PT012
            while True:
                report_progress(1, 2)
                time.sleep(0.02)
        raise cancelled.value

    start_worker()
    message = busy.send()
    eventually(lambda: Task.objects.filter(state=State.SUCCEEDED).count() == 2)
    control.cancel(message)
    assert in_state(message, State.CANCELLED).progress_total == 2


def test_long_tasks_that_were_claimed_ahead_are_given_back_and_keep_off_the_spare_thread(
    start_worker, declare
):
    began, gate = [], threading.Event()

    @declare
    def slow():
        began.append(None)
        gate.wait()

    control.send_many([*(echo.message() for _ in range(200)), *(slow.message() for _ in range(50))])
    start_worker(threads=2, queues=("default", "system"))
    try:
        eventually(lambda: len(began) == 2)
        in_state(echo.broker.enqueue(echo.message().copy(queue_name="system")), State.SUCCEEDED)
        untouched = Task.objects.filter(actor="slow", state=State.ENQUEUED, attempts=0, started_at=None)
        eventually(lambda: untouched.count() == 48)
        assert len(began) == 2
    finally:
        gate.set()
    echo.broker.join("default", timeout=45_000)
    assert Attempt.objects.count() == Task.objects.filter(attempts=1).count() == 251


def test_notify_shutdown_interrupts_a_task_which_is_put_back_for_free(start_worker, declare):
    began, told = threading.Event(), []

    @declare(notify_shutdown=True)
    def patient():
        try:
            began.set()
            while True:
                time.sleep(0.01)
        except Shutdown:
            told.append(None)
            raise

    worker, message = start_worker(), patient.send()
    assert began.wait(45)
    worker.stop()
    assert (told, task_of(message).state, task_of(message).attempts) == ([None], State.ENQUEUED, 0)
    assert not Worker.objects.exists()
