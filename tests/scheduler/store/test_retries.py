import enum
from dataclasses import dataclass
from datetime import date

import pytest
from dramatiq import Retry
from dramatiq.middleware import CurrentMessage

from scheduler import control
from scheduler.errors import Defer
from scheduler.store import outcomes
from scheduler.store.states import State
from tests.actors import echo, expected_failure, explode, persistent
from tests.harness import work_off
from tests.scheduler.steps import claim, end, is_woken, task_of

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


@dataclass
class Point:
    x: int


@pytest.mark.parametrize(
    ("result", "kept"),
    [
        ({3, 1, 2}, [1, 2, 3]),
        ({"ids": frozenset("ba")}, {"ids": ["a", "b"]}),
        ({1, "a"}, ["a", 1]),
        ({"a": 1}.keys(), ["a"]),
        (range(2), [0, 1]),
        (Point(1), {"x": 1}),
        (enum.Enum("Colour", {"RED": "red"}).RED, "red"),
        (date(2026, 1, 3), "2026-01-03"),
        (0, 0),
        (False, False),
    ],
)
def test_a_result_is_kept_as_data_and_not_as_its_repr(result, kept):
    message = echo.send()
    end(claim(message), result)
    assert task_of(message).result == kept


class NoProblems(Exception):
    def __len__(self):
        return 0


class Untrue(Exception):
    def __bool__(self):
        return False


class Unspeakable(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
@pytest.mark.parametrize("kind", [NoProblems, Untrue, Unspeakable, SystemExit])
def test_any_exception_is_a_failure_that_is_retried(declare, kind, is_async):
    def fail():
        raise kind

    async def fail_later():
        raise kind

    message = declare(fail_later if is_async else fail).send()
    assert work_off(ignore_delays=True) == 3
    assert task_of(message).state == State.FAILED
    assert task_of(message).error.startswith(kind.__name__)


@pytest.mark.parametrize("error", [Defer(0), Defer(-1), Retry(delay=0)], ids=repr)
def test_no_wait_means_ready_at_once(error, redis, django_capture_on_commit_callbacks):
    message = echo.send()
    with django_capture_on_commit_callbacks(execute=True):
        end(claim(message), error=error)
    assert (task_of(message).state, is_woken()) == (State.ENQUEUED, True)


def test_a_wait_shorter_than_a_sweep_wakes_the_leader(redis, django_capture_on_commit_callbacks):
    for soon in (
        lambda: end(claim(echo.send()), error=Defer(0.2)),
        lambda: echo.send_with_options(delay=200),
    ):
        with django_capture_on_commit_callbacks(execute=True):
            soon()
        assert is_woken("jobmill-sweep")


def test_the_message_counts_its_retries_and_keeps_its_options_between_them(declare):
    seen = []

    @declare
    def curious(items):
        options = CurrentMessage.get_current_message().options
        seen.append((options.get("retries"), options.get("note"), "traceback" in options, len(items)))
        options["note"] = "kept"
        items.append("changed in place")
        raise ValueError

    message = curious.send([])
    work_off(ignore_delays=True)
    control.retry(message)
    work_off(limit=1)
    assert seen == [
        (None, None, False, 0),
        (1, "kept", True, 0),
        (2, "kept", True, 0),
        (None, "kept", False, 0),
    ]
