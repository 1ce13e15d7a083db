"""Real `jobmill` processes that have no Redis."""

import pytest

from scheduler.broker import waking
from scheduler.models import Task, Worker
from tests.brokers.conftest import KINDS
from tests.brokers.steps import each_ran_once, send
from tests.harness import eventually, free_port

pytestmark = pytest.mark.infrastructure
SEND_AND_END = "from tests.actors import echo; echo.broker.enqueue(echo.message().copy(queue_name='late'))"


@pytest.mark.parametrize("broker", KINDS[1:], indirect=True)
def test_a_worker_and_a_command_use_the_broker(broker, jobmill):
    jobmill.env |= {"BROKER_URL": broker.url, "REDIS_URL": "", "TASK_LEASE_SECONDS": "15"}
    worker = jobmill.worker("--queues", "default")
    eventually(Worker.objects.exists, seconds=120)
    each_ran_once(send(20))
    worker.terminate()
    assert worker.wait(60) == 0
    assert "s3cret" not in worker.output()
    assert "Traceback" not in worker.output()

    # No leader is left to repeat a wake-up, so this one must leave before the command ends.
    waking.waker().wait("late", 0.5)
    assert jobmill.run("shell", "--no-imports", "-c", SEND_AND_END).stderr == ""
    assert Task.objects.filter(queue="late").exists()
    eventually(lambda: waking.waker().wait("late", 0.5))


def test_an_installation_without_redis_imports_a_feed(fresh_install):
    fresh_install.env |= {"BROKER_URL": "postgres", "MONGODB_URI": "off"}
    up = fresh_install.start("up", "--port", free_port())
    eventually(lambda: "Jobmill is running" in up.output(), seconds=240)
    eventually(
        lambda: (status := fresh_install.json("status")[0])["listings"]["total"] and status["leader"], 120
    )

    assert "PostgreSQL, answering" in fresh_install.run("status").stdout
    assert not list(fresh_install.home.rglob("redis*"))
    assert "is away" not in up.output()
