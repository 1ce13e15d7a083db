import json
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from scheduler.models import PausedQueue, Task
from scheduler.store.states import State
from tests.actors import echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, task_of


def tasks(*arguments):
    output = StringIO()
    call_command("tasks", *arguments, stdout=output)
    return output.getvalue()


@pytest.fixture
def dead(db):
    message = explode.send("Fail", "no \x1b[31mgood")
    echo.send(5)
    work_off()
    return message


def test_list_shows_a_table_that_cannot_drive_the_terminal(dead):
    heading, row = tasks("list", "--state", "FAILED").splitlines()
    assert heading.split() == ["id", "actor", "queue", "state", "attempts", "due", "note"]
    assert row.startswith(dead.message_id)
    assert row.endswith("Fail: no  [31mgood")


def test_list_as_json(dead):
    task = json.loads(tasks("list", "--actor", "echo", "--json"))
    assert (task["state"], task["args"], task["result"]) == ("succeeded", [5], 5)


def test_retry_then_cancel(dead):
    assert tasks("retry", dead.message_id) == "Retried 1 task.\n"
    assert tasks("cancel", "--queue", "default") == "Cancelled 1 task.\n"
    assert task_of(dead).state == State.CANCELLED


def test_discard_all(dead):
    assert tasks("discard", "--all") == "Discarded 1 task.\n"
    assert Task.objects.get().actor == "echo"


def test_pause_and_resume(db):
    tasks("pause", "default")
    assert PausedQueue.objects.get().name == "default"
    tasks("resume", "default")
    assert not PausedQueue.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["cancel"], "Name the tasks"),
        (["cancel", "DEAD"], "Only an unfinished task"),
        (["retry", str(uuid4())], "There is no task"),
        (["retry", "12"], "is not a task's id"),
        (["pause", "defualt"], "The queues are default"),
        (["cancel", "--queue", "defualt"], "The queues are default"),
    ],
)
def test_a_mistake_is_named(dead, arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        tasks(*(argument.replace("DEAD", dead.message_id) for argument in arguments))


def test_limits_are_set_listed_replaced_and_removed(db):
    assert (
        tasks("limit", "--actor", "echo", "--rate", "3/10s")
        == "Limited the actor echo to 3 every 10 seconds.\n"
    )
    assert "That replaces 3 every 10 seconds." in tasks("limit", "--actor", "echo", "--rate", "100 / Minute")
    tasks("limit", "--queue", "default", "--concurrency", "2")
    assert [json.loads(line) for line in tasks("limits", "--json").splitlines()] == [
        {"scope": "actor", "name": "echo", "concurrency": None, "rate": 100, "periodSeconds": 60},
        {"scope": "queue", "name": "default", "concurrency": 2, "rate": None, "periodSeconds": None},
    ]
    tasks("unlimit", "--queue", "default")
    assert tasks("limits").splitlines()[1].split() == ["actor", "echo", "-", "100", "every", "minute"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("limit --actor ehco --concurrency 1", "no actor 'ehco'"),
        ("limit --queue nowhere --concurrency 1", "no queue 'nowhere'"),
        ("limit --actor echo", "a concurrency, a rate or both"),
        ("limit --actor echo --rate 5/ms", "not a rate such as"),
        ("limit --actor echo --rate 0/s", "at least 1"),
        ("limit --actor echo --rate 1/0s", "between a second and a year"),
        ("limit --actor echo --concurrency 99999999999", "at most 1,000,000"),
        ("unlimit --actor echo", "has no limit"),
    ],
)
def test_a_wrong_limit_is_refused(db, arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        tasks(*arguments.split())


def test_cancel_says_that_a_running_task_was_only_asked(db):
    claim(echo.send())
    assert tasks("cancel", "--all") == "Cancelled 0 tasks. Asked 1 running task to stop.\n"
