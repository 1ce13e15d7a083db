"""Tasks in each state, and the workers, limits and schedules around them."""

from scheduler.models import Limit, Schedule, Worker
from tests.actors import echo, explode
from tests.dashboard.admin.records.markup import MARKUP
from tests.harness import work_off


def furnish(server, batch):
    Worker.objects.create(
        name=f"worker-{batch}", host=MARKUP, pid=1, threads=8, queues=["default", "imports"]
    )
    Limit.objects.create(scope="actor", name=f"{MARKUP} {batch}", concurrency=2)
    Schedule.objects.create(name=f"{MARKUP} {batch}", actor="echo", args=[MARKUP], cron="0 9 1 1 *")
    echo.send(MARKUP)
    dead_letter(MARKUP + batch)
    echo.send_with_options(delay=3_600_000)


def pages():
    return ["/admin/scheduler/task/dead-letters/"]


def forms():
    return [
        "/admin/scheduler/schedule/add/",
        "/admin/scheduler/task/run/",
        *(f"/admin/scheduler/limit/{limit.pk}/edit/" for limit in Limit.objects.all()[:1]),
        *(f"/admin/scheduler/schedule/{schedule.pk}/edit/" for schedule in Schedule.objects.all()[:1]),
    ]


def dead_letter(text="boom"):
    task_id = explode.send("Fail", text).message_id
    work_off()
    return task_id
