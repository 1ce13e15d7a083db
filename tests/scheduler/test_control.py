import random

import pytest

from scheduler import control, running
from scheduler.errors import Cancelled
from scheduler.models import Attempt, Task
from scheduler.running import Run, report_progress
from scheduler.store import counts, outcomes, queries
from scheduler.store.states import State
from tests.actors import echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, end, in_threads, inside, is_woken, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


def test_retry_gives_a_dead_letter_all_its_attempts_again_and_keeps_its_history():
    dead, succeeded = explode.send(), echo.send()
    work_off(ignore_delays=True)

    assert control.retry([dead.message_id, succeeded.message_id]) == 1
    assert work_off(ignore_delays=True) == 3
    assert task_of(dead).history.count() == 6


def test_of_dead_letters_with_one_no_overlap_key_only_the_latest_is_retried():
    for _ in range(2):
        latest = explode.send_with_options(args=("Fail",), no_overlap_key="feed")
        work_off()
    assert control.retry(Task.objects.all()) == 2
    assert task_of(latest).state == State.ENQUEUED
    assert Task.objects.get(state=State.CANCELLED).error == "Fail: boom"


def test_a_dead_letter_stays_while_other_work_holds_its_key():
    dead = explode.send_with_options(args=("Fail",), no_overlap_key="feed")
    work_off()
    explode.send_with_options(args=("Fail", "other"), no_overlap_key="feed")
    assert control.retry(dead) == 0
    assert task_of(dead).state == State.FAILED


def test_stop_tells_what_has_ended_from_what_was_asked_to():
    claim(control.send_many(echo.message() for _ in range(3))[0])
    assert control.stop(Task.objects.all()) == control.Stopped(cancelled=2, asked=1)


def test_discard_deletes_only_dead_letters():
    explode.send("Fail")
    kept = echo.send()
    work_off()
    assert control.discard(Task.objects.all()) == 1
    assert Attempt.objects.get().task == Task.objects.get() == task_of(kept)


def test_cancel_ends_waiting_tasks_and_leaves_finished_ones():
    echo.send()
    work_off()
    echo.send()
    echo.send_with_options(delay=60_000)

    assert control.cancel(Task.objects.all()) == 2
    assert work_off(ignore_delays=True) == 0
    assert sorted(task.state for task in Task.objects.exclude(finished_at=None)) == [
        State.CANCELLED,
        State.CANCELLED,
        State.SUCCEEDED,
    ]


def test_a_running_task_learns_of_its_cancellation_at_its_next_report():
    message = echo.send()
    with inside(claim(message)):
        report_progress(1)
        assert control.cancel(message.message_id) == 1
        assert task_of(message).state == State.PROCESSING
        with pytest.raises(Cancelled):
            report_progress(2)


def test_a_cancelled_task_that_fails_before_it_reports_is_not_retried():
    message = echo.send()
    run = claim(message)
    control.cancel(message.message_id)
    end(run, error=ValueError())
    assert task_of(message).state == State.CANCELLED


@pytest.mark.django_db(transaction=True)
def test_cancelling_tasks_as_they_end_does_not_deadlock():
    for seed in range(3):
        ids = [message.message_id for message in control.send_many(echo.message() for _ in range(500))]
        runs = [Run(claimed) for claimed in queries.claim(ids, "test")]
        random.Random(seed).shuffle(runs)
        for run in runs:
            run.settle(outcomes.INTERRUPTED)
        in_threads(lambda runs=runs: running.record(runs), lambda ids=ids: control.cancel(ids))
    assert counts.task_counts()[State.CANCELLED] == 1_500


def test_a_paused_queue_accepts_tasks_and_starts_none():
    control.pause_queue("default")
    control.pause_queue("default")
    ids = [echo.send().message_id]
    assert queries.claim(ids, "test") == []

    control.resume_queue("default")
    assert len(queries.claim(ids, "test")) == 1


def test_expedite_makes_a_delayed_task_ready(django_capture_on_commit_callbacks):
    message = echo.send_with_options(delay=3_600_000)
    with django_capture_on_commit_callbacks(execute=True):
        control.expedite(message.message_id)
    assert is_woken()
    assert work_off() == 1


@pytest.mark.parametrize(
    ("reported", "stored"),
    [((3, 10, "reading"), (3, 10, "reading")), ((10**30, -1, "a\x00"), (2**63 - 1, 0, "a\\x00"))],
)
def test_progress_is_stored_with_the_next_renewal_whatever_its_values(reported, stored):
    run = claim(echo.send())
    with inside(run):
        report_progress(*reported)
    queries.renew([run.as_row()])
    assert Task.objects.values_list("progress_done", "progress_total", "progress_text").get() == stored


@pytest.mark.parametrize(
    "choose",
    [
        lambda tasks: tasks.order_by("run_at")[:2],
        lambda tasks: tasks.order_by("run_at").values_list("pk", flat=True)[:2],
        lambda tasks: tasks.order_by("run_at")[:1].union(tasks.order_by("-run_at")[:1]),
        lambda tasks: list(tasks[:2]),
        lambda tasks: [task.message for task in tasks[:2]],
    ],
    ids=["slice", "slice of ids", "union", "tasks", "messages"],
)
@pytest.mark.parametrize("action", [control.cancel, control.retry, control.discard])
def test_any_selection_of_tasks_changes_those_and_no_more(action, choose):
    control.send_many(explode.message("Fail") for _ in range(5))
    if action is not control.cancel:
        work_off()
    untouched = Task.objects.filter(state=Task.objects.first().state)
    assert action(choose(untouched)) == 2
    assert untouched.count() == 3
