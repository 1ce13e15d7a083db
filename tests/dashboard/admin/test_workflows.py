"""The drawing of a task's pipeline or group, and the actors' charts."""

from datetime import timedelta

import dramatiq
from django.utils import timezone
from lxml.html import fromstring

from dashboard.admin.sections.tasks.actors import actor_charts
from scheduler import control
from tests.actors import add, echo, explode
from tests.harness import work_off


def drawing(visitor, message):
    page = fromstring(visitor.read(f"/admin/scheduler/task/{message.message_id}/change/"))
    return [
        [" ".join(step.text_content().split()) for step in steps] for steps in page.find_class("jm-steps")
    ]


def test_a_tasks_page_draws_its_group_with_each_steps_state(root):
    pipe = add.message(1) | explode.message_with_options(args=("Fail",), pipe_ignore=True) | add.message()
    members = dramatiq.group([pipe, add.message(2)])
    members.add_completion_callback(echo.message())
    members.run()
    work_off()
    assert sorted(drawing(root, pipe.messages[1])) == [
        ["add Succeeded"],
        ["add Succeeded", "explode Dead letter", "add Not sent yet"],
        ["echo Not sent yet"],
    ]

    control.discard(pipe.messages[1])
    assert ["add Succeeded", "explode No longer kept", "add Cancelled"] in drawing(root, pipe.messages[0])
    assert drawing(root, echo.send()) == []


def test_each_actor_has_its_throughput_failures_and_percentiles(root):
    assert "No task has run" in root.read("/admin/scheduler/timingtotal/")
    control.send_many(explode.message("Fail") for _ in range(2))
    for waited in [200] * 19 + [5_000]:
        echo.send_with_options(run_at=timezone.now() - timedelta(seconds=waited))
    work_off()

    busiest, failing = actor_charts(timezone.now())
    assert (busiest["name"], busiest["attempts"].totals[0][2], busiest["wait"].overall) == (
        "echo",
        20,
        "under 5 min",
    )
    assert (failing["name"], failing["failed"]) == ("explode", "100%")
    assert "Last 24 hours: under 5 min" in root.read("/admin/scheduler/timingtotal/")
