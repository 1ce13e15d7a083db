"""The same tasks through each broker whose server and client are installed."""

import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles
from unittest import mock

from django.test import override_settings

from benchmarks.speed.contenders.jobmill_actor import task
from benchmarks.speed.contenders.task import LEDGER
from benchmarks.speed.stage import Stage, table, wait_until
from scheduler import control
from scheduler.broker import waking
from scheduler.models import Worker
from tests.brokers import servers

LABELS = {
    "redis": "Redis",
    "postgres": "PostgreSQL",
    "amqp": "RabbitMQ",
    "sqs": "SQS (moto, a stand-in)",
    "kafka": "Kafka (librdkafka's mock, a stand-in)",
}
WORKERS, THREADS = 2, 8
BACKLOG, STREAM, TRICKLE, WARM_UP = 5_000, 2_000, 60, 8


def brokers(stage: Stage) -> None:
    """no-op tasks on 2 processes of 8 threads: 5,000 sent at once, 2,000 one by one, and 60 to idle workers"""
    rows = []
    for kind, label in LABELS.items():
        if missing := servers.missing_for(kind):
            print(f"{label} is left out, for want of {', '.join(missing)}.")
            continue
        with _serving(stage, kind):
            runs = [_measure(stage) for _ in range(stage.runs)]
        at_once, one_by_one, middle, slow = map(median, zip(*runs, strict=True))
        rows.append((label, f"{at_once:,.0f}", f"{one_by_one:,.0f}", f"{middle:.1f}", f"{slow:.1f}"))
    headings = ("a second, at once", "a second, one by one", "send to start, ms", "95th percentile")
    table(("broker", *headings), rows)


@contextmanager
def _serving(stage: Stage, kind: str) -> Iterator[None]:
    """This process and the workers use that broker."""
    with ExitStack() as stack:
        if kind == "amqp":
            url = servers.amqp_url(stack.enter_context(servers.rabbitmq(stage.folder)).port)
        elif kind == "sqs":
            url = servers.sqs_url(stack.enter_context(servers.moto(stage.folder)).port)
        elif kind == "kafka":
            url = stack.enter_context(servers.MockKafka()).url
        else:
            url = "postgres" if kind == "postgres" else ""
        for environment in (os.environ, stage.jobmill.env):
            stack.enter_context(mock.patch.dict(environment, servers.AWS_ENVIRONMENT, BROKER_URL=url))
        waking.close()
        stack.enter_context(override_settings(BROKER_URL=url))
        yield
        waking.close()


def _measure(stage: Stage) -> tuple[float, float, float, float]:
    waking.close()
    with override_settings(BROKER_URL=""):  # It empties Redis too.
        stage.reset()
    with stage.running([stage.command("jobmill", "work", THREADS)] * WORKERS):
        wait_until(lambda: Worker.objects.count() == WORKERS)
        trickle = _run(stage, WARM_UP + TRICKLE, _trickle)[WARM_UP:]
        stream = _run(stage, STREAM, _one_by_one)
        backlog = _run(stage, BACKLOG, lambda count: control.send_many(task.message(0) for _ in range(count)))
    assert not waking.outage.is_ongoing, "the broker was away, so these would be the figures of polling"
    waits = [1000 * (started - sent) for started, sent in trickle]
    return (
        (BACKLOG - 1) / (backlog[-1][0] - backlog[0][0]),
        STREAM / (stream[-1][0] - min(sent for _, sent in stream)),
        median(waits),
        quantiles(waits, n=20)[-1],
    )


def _run(stage: Stage, count: int, send: Callable[[int], object]) -> list[tuple[float, float]]:
    """When each task started, and when it was sent."""
    ledger = stage.folder / LEDGER
    ledger.write_text("")
    send(count)
    wait_until(lambda: ledger.read_text().count("\n") >= count)
    lines = map(str.split, ledger.read_text().splitlines())
    return sorted((float(started), float(sent)) for started, sent in lines)


def _trickle(count: int) -> None:
    chance = random.Random(0)
    for _ in range(count):
        time.sleep(chance.uniform(0.1, 0.2))
        task.send(time.time())


def _one_by_one(count: int) -> None:
    for _ in range(count):
        task.send(time.time())
