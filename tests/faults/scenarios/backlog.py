"""A huge backlog, which must cost Redis nothing and slow neither the sweep nor the counts."""

import time
from collections.abc import Callable
from statistics import median

from scheduler import control
from scheduler.broker.redis_client import client
from scheduler.models import Task
from scheduler.store import counts
from scheduler.store.states import WAITING, State
from scheduler.worker import sweep
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig

CHUNK = 50_000


def huge_backlog(rig: Rig) -> Report:
    """Redis is flushed under it. Workers get through a part of it, and the rest must still be waiting."""
    total, part = rig.scaled(quick=(3_000, 300), full=(1_000_000, 30_000))
    for start in range(0, total, CHUNK):
        control.send_many(actors.work.message() for _ in range(min(CHUNK, total - start)))
    assert counts.task_counts()[State.ENQUEUED] == total
    assert client().dbsize() == 1

    client().flushall()
    refill = _seconds(_sweep, times=1)
    assert client().dbsize() == 1
    timings = f"sweep {_seconds(_sweep) * 1000:.0f} ms, counts {_seconds(counts.queue_stats) * 1000:.0f} ms"

    workers = rig.workers(rig.scaled(quick=1, full=2))
    rig.until(lambda: counts.task_counts()[State.SUCCEEDED] > part)
    for worker in workers:
        worker.terminate()
        worker.wait()
    waiting = Task.objects.filter(state__in=WAITING).count()
    ran = [entry.task for entry in rig.ledger("ended")]
    until = f"the queue is woken again; {timings}"
    return Report(total, total - waiting - len(set(ran)), len(ran) - len(set(ran)), refill, until)


def _sweep() -> None:
    sweep.rescue()
    sweep.promote()
    sweep.tidy()
    sweep.replenish()


def _seconds(action: Callable[[], object], times: int = 10) -> float:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return median(seconds)
