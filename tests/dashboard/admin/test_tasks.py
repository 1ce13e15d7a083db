"""Tasks, queues, workers and schedules."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from scheduler import control
from scheduler.models import Leader, PausedQueue, Schedule, Task, Worker
from scheduler.store import queries
from tests.actors import echo
from tests.dashboard.admin.records import dead_letter
from tests.harness import work_off

TASKS = "/admin/scheduler/task/"
SCHEDULES = "/admin/scheduler/schedule/"


def test_a_dead_letter_shows_its_attempt_and_is_retried_cancelled_or_discarded(operator):
    first, second = dead_letter(), dead_letter()
    assert "Traceback (most recent call last)" in operator.read(f"{TASKS}{first}/change/")
    assert operator.act("retry_tasks", first) == "Retried 1 task."
    assert operator.act("discard_tasks", first) == "Only a dead letter can be discarded."
    assert operator.act("cancel_tasks", first, second) == "Cancelled 1 task."
    assert operator.act("discard_tasks", first, second) == "Discarded 1 task."
    assert Task.objects.get().state == "CANCELLED"
    assert list(LogEntry.objects.order_by("id").values_list("object_id", flat=True)) == [first, first, second]


def test_a_group_of_dead_letters_is_retried_by_its_own_button(operator):
    for text in ("disk full", "disk full", "no route"):
        dead_letter(text)
    buttons = re.findall(r'/do/retry_tasks/(\?[^"]*error=[^"]*)"', operator.read(f"{TASKS}dead-letters/"))
    assert operator.act("retry_tasks", every=unescape(buttons[0])) == "Retried 2 tasks."
    assert Task.objects.get(state="FAILED").error == "Fail: no route"


def test_an_action_on_very_many_is_one_line_of_the_log(operator):
    control.send_many(echo.message() for _ in range(150))
    assert operator.act("cancel_tasks", every="?actor=echo&queue=default") == "Cancelled 150 tasks."
    assert LogEntry.objects.get().change_message == "Cancelled 150 tasks."


def test_a_superuser_runs_an_actor_and_sees_its_result(root):
    page = root.post(f"{TASKS}run/", {"actor": "echo", "kwargs": '{"value": "crème"}'}).url
    work_off()
    assert "<pre>&quot;crème&quot;</pre>" in root.read(page)


@pytest.mark.parametrize(
    ("args", "reason"), [("[1, 2]", "do not fit echo"), ("{}", "JSON list"), ("[NaN]", "not valid JSON")]
)
def test_arguments_that_cannot_work_are_refused(root, args, reason):
    assert reason in root.post(f"{TASKS}run/", {"actor": "echo", "args": args}).text
    assert not Task.objects.exists()


def test_an_operator_cannot_choose_an_actor_not_even_through_a_schedule(operator):
    assert operator.post(f"{TASKS}run/", {"actor": "echo"}).status_code == 403
    assert operator.get(f"{SCHEDULES}add/").status_code == 403
    schedule = Schedule.objects.create(name="report", actor="echo", cron="0 9 1 1 *")
    operator.post(
        f"{SCHEDULES}{schedule.pk}/edit/", {"cron": "0 8 1 1 *", "timezone": "UTC", "actor": "explode"}
    )
    assert Schedule.objects.values_list("actor", "cron").get() == ("echo", "0 8 1 1 *")


def test_a_schedule_is_added_told_in_words_run_and_paused(root):
    form = {"name": "report", "actor": "echo", "args": "[7]", "timezone": "Europe/Paris"}
    assert "is not a cron rule" in root.post(f"{SCHEDULES}add/", form | {"cron": "often"}).text
    assert root.post(f"{SCHEDULES}add/", form).text.count("Give either") == 1
    assert "No actor" not in root.post(f"{SCHEDULES}add/", form | {"actor": ""}).text
    root.post(f"{SCHEDULES}add/", form | {"cron": "0 9 1 1 *"})
    assert "At 09:00 on January 1 (Europe/Paris)" in root.read(SCHEDULES)
    assert root.act("run_schedules", every="") == "Sent 1 task."
    work_off()
    assert Task.objects.get().result == 7
    root.act("pause_schedules", every="")
    assert Schedule.objects.get().paused


def test_a_queue_is_paused_and_resumed(operator):
    operator.act("pause_queue", "imports")
    assert PausedQueue.objects.get().name == "imports"
    assert operator.act("pause_queue", "nonsense") == "There is no such queue."
    operator.act("resume_queue", "imports")
    assert not PausedQueue.objects.exists()


def test_the_leader_and_a_silent_worker_are_marked(viewer):
    hour = timedelta(hours=1)
    for name, seen_at in (("first", timezone.now() + hour), ("second", timezone.now() - hour)):
        Worker.objects.create(name=name, host="here", pid=1, threads=8, seen_at=seen_at, started_at=seen_at)
    Leader.objects.create(worker="first", lease_until=timezone.now() + hour)
    badges = re.findall(r'jm-badge[^"]*">(\w+)', viewer.read("/admin/scheduler/worker/"))
    assert badges == ["Live", "Leader", "Silent"]


def test_a_running_task_is_only_asked_to_stop(operator):
    running, waiting = echo.send().message_id, echo.send().message_id
    queries.claim([running], "test", even_if_held=True)
    told = operator.act("cancel_tasks", running, waiting)
    assert told.startswith("Cancelled 1 task. 1 running task was asked to stop.")
    assert "Asked to stop" in operator.read(f"{TASKS}{running}/change/")


@pytest.mark.parametrize(
    "url", [TASKS, SCHEDULES, "/admin/scheduler/pausedqueue/", "/admin/delivery/delivery/"]
)
def test_a_page_of_waiting_work_says_when_no_worker_runs(viewer, url):
    assert "No worker is running" in viewer.read(url)
    Worker.objects.create(
        name="w", host="here", pid=1, threads=1, queues=["default"], seen_at="2999-01-01T00:00Z"
    )
    assert "No worker is running" not in viewer.read(url)
