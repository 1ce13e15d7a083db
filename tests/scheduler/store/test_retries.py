import pytest

from scheduler.store import outcomes
from scheduler.store.states import State
from tests.actors import echo, expected_failure, explode, persistent
from tests.harness import work_off
from tests.scheduler.steps import claim, end, task_of

pytestmark = pytest.mark.usefixtures("db")


def wait_of(task):
    return (task.run_at - task.history.last().finished_at).total_seconds()


def test_three_attempts_with_a_doubling_wait_make_a_dead_letter():
    message = explode.send()
    for shortest in (2, 4):
        work_off(ignore_delays=True, limit=1)
        assert shortest <= wait_of(task_of(message)) <= shortest * 1.25
    work_off(ignore_delays=True)

    task = task_of(message)
    assert (task.state, task.attempts, task.error) == (State.FAILED, 3, "ValueError: boom")
    assert ["in explode" in attempt.traceback for attempt in task.history.all()] == [True] * 3


@pytest.mark.parametrize(
    ("message", "attempts"),
    [
        (explode.message_with_options(max_retries=0), 1),
        (explode.message_with_options(max_retries=5), 6),
        (explode.message("Fail"), 1),
        (expected_failure.message(), 1),
        (persistent.message(), 5),
    ],
    ids=["no retries", "max_retries", "Fail", "throws", "retry_when"],
)
def test_dramatiqs_options_keep_their_meaning(message, attempts):
    echo.broker.enqueue(message)
    assert work_off(ignore_delays=True) == attempts
    assert task_of(message).state == State.FAILED


def test_the_wait_stops_at_max_backoff():
    options = outcomes.DEFAULT_OPTIONS | {"max_retries": None, "max_backoff": 9_000}
    assert outcomes.after_exception(ValueError(), 5_000, options).delay == 9


@pytest.mark.parametrize(("kind", "seconds", "attempts"), [("Retry", 90, 1), ("Defer", 30, 0)])
def test_an_actor_can_name_its_own_wait(kind, seconds, attempts):
    message = explode.send(kind)
    work_off()
    task = task_of(message)
    assert (task.state, task.attempts, task.history.count()) == (State.SCHEDULED, attempts, attempts)
    assert seconds <= (task.run_at - task.started_at).total_seconds() < seconds + 20


def test_a_retry_rule_that_raises_makes_a_dead_letter_that_says_so(declare):
    @declare(retry_when=lambda retries, error: 1 / 0)
    def misruled():
        raise KeyError

    message = misruled.send()
    assert work_off(ignore_delays=True) == 1
    assert "retry options raised ZeroDivisionError" in task_of(message).error


def test_an_error_is_kept_whatever_its_text():
    message = explode.send("Fail", "\x00\ud800" + "x" * 100_000)
    work_off()
    assert task_of(message).error.startswith("Fail: \\x00\\ud800xxx")


class Unprintable:
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("result", "kept"),
    [
        (Unprintable(), "(a Unprintable that JSON cannot hold)"),
        (float("nan"), "(a float that JSON cannot hold)"),
        ("x" * 70_000, {"truncated": True, "length": 70_002, "start": '"' + "x" * 999}),
    ],
    ids=["unprintable", "nan", "long"],
)
def test_a_result_that_cannot_be_kept_is_still_a_success(result, kept):
    message = echo.send()
    end(claim(message), result)
    assert (task_of(message).state, task_of(message).result) == (State.SUCCEEDED, kept)
