import json
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from scheduler.models import PausedQueue, Task
from scheduler.store.states import State
from tests.actors import echo, explode
from tests.harness import work_off
from tests.scheduler.steps import task_of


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
