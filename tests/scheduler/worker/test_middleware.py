"""Dramatiq's hooks, and a user's own middleware."""

import dramatiq
import pytest
from dramatiq.middleware import AgeLimit, Callbacks, CurrentMessage, Pipelines, Retries, SkipMessage

from scheduler import control
from scheduler.models import Task
from scheduler.store.states import State
from tests.actors import add, echo, explode
from tests.harness import work_off
from tests.scheduler.steps import task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


class Recorder(dramatiq.Middleware):
    def __init__(self):
        self.calls = []
        for name in dir(dramatiq.Middleware):
            if name.startswith(("before_", "after_")) and "declare" not in name:
                setattr(self, name, lambda *args, name=name, **kwargs: self.calls.append(name))


def test_the_hooks_of_a_message_fire_in_dramatiqs_order(add_middleware):
    add_middleware(recorder := Recorder())
    explode.send_with_options(max_retries=1)
    work_off(ignore_delays=True)
    enqueue, process = (
        ["before_enqueue", "after_enqueue"],
        ["before_process_message", "after_process_message"],
    )
    assert recorder.calls == [
        *enqueue,
        *process,
        *enqueue,
        "before_ack",
        "after_ack",
        *process,
        "before_nack",
        "after_nack",
    ]


@pytest.mark.django_db(transaction=True)
def test_the_hooks_of_a_worker_fire(add_middleware, start_worker):
    add_middleware(recorder := Recorder())
    start_worker(threads=1).stop()
    shutdowns = [name for name in recorder.calls if "shutdown" in name]
    assert shutdowns == [
        "before_worker_shutdown",
        "before_worker_thread_shutdown",
        "before_consumer_thread_shutdown",
        "after_worker_shutdown",
    ]


def test_before_enqueue_can_add_to_every_kind_of_message(add_middleware):
    class Tracing(dramatiq.Middleware):
        def before_enqueue(self, broker, message, delay):
            message.options["trace"] = "abc"

    add_middleware(Tracing())
    members = dramatiq.group([add.message() | add.message_with_options(on_success="add")])
    members.add_completion_callback(echo.message())
    members.run()
    control.send_many([echo.message()])
    work_off()
    assert [task.message.options["trace"] for task in Task.objects.all()] == ["abc"] * 5


@pytest.mark.parametrize("then_raises", [False, True])
def test_message_fail_makes_a_dead_letter_at_once(declare, then_raises):
    @declare
    def refuse():
        CurrentMessage.get_current_message().fail()
        if then_raises:
            raise ValueError

    pipe = (refuse.message() | echo.message()).run()
    assert work_off(ignore_delays=True) == 1
    assert task_of(pipe.messages[0]).state == State.FAILED


def test_a_skipped_step_does_not_run_and_cancels_the_rest(add_middleware):
    class Skipping(dramatiq.Middleware):
        def before_process_message(self, broker, message):
            raise SkipMessage

    add_middleware(Skipping())
    pipe = (explode.message() | echo.message()).run()
    work_off()
    assert [task_of(step).state for step in pipe.messages] == [State.SUCCEEDED, State.CANCELLED]


def test_a_message_past_its_max_age_is_a_dead_letter_until_someone_retries_it():
    fresh = echo.send_with_options(max_age=600_000)
    old = echo.broker.enqueue(echo.message_with_options(max_age=600_000).copy(message_timestamp=0))
    work_off()
    assert (task_of(fresh).state, task_of(old).state) == (State.SUCCEEDED, State.FAILED)
    assert "age limit" in task_of(old).error

    control.retry(old)
    work_off()
    assert task_of(old).state == State.SUCCEEDED


def test_stock_middleware_gives_its_settings_and_doubles_nothing(add_middleware):
    for middleware in (Retries(max_retries=4), Pipelines(), Callbacks(), AgeLimit()):
        add_middleware(middleware)
    add_middleware(Recorder(), before=Retries)
    (add.message() | explode.message_with_options(pipe_ignore=True)).run()
    assert (work_off(ignore_delays=True), Task.objects.count()) == (6, 2)
