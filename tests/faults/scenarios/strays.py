"""Messages that reach Redis without a task in PostgreSQL."""

import time

from dramatiq.brokers.redis import RedisBroker

from scheduler.broker import waking
from scheduler.broker.redis_client import client
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig


def message_with_no_row(rig: Rig) -> Report:
    [worker] = rig.workers(1)
    sent_at = time.time()
    RedisBroker(client=client(), middleware=[]).enqueue(actors.work.message())
    waking.wake(["default"])
    real = rig.send(20, actors.work)
    rig.until(lambda: "To send it properly" in worker.output())
    report = rig.report(time.time() - sent_at, "the error is logged")
    assert {entry.task for entry in rig.ledger("began")} == set(real), "a message with no row ran"
    return report
