"""A backlog far larger than what Redis is allowed to hold."""

import time
from collections.abc import Callable
from statistics import median

from django.conf import settings

from scheduler import control
from scheduler.broker import ready_set
from scheduler.broker.redis_client import client
from scheduler.models import Task
from scheduler.store import counts
from scheduler.store.states import WAITING, State
from scheduler.worker import sweep
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig

CHUNK = 50_000


def huge_backlog(rig: Rig) -> Report:
    """Redis is flushed under it. Workers get through a few windows, and the rest must still be waiting."""
    total, window = rig.scaled(quick=3_000, full=1_000_000), settings.TASK_WINDOW
    rig.jobmill.env["TASK_WINDOW"] = str(window)
    for start in range(0, total, CHUNK):
        control.send_many(actors.work.message() for _ in range(min(CHUNK, total - start)))
    assert counts.task_counts()[State.ENQUEUED] == total
    assert ready_set.size("default") == window < total
    megabytes = client().info("memory")["used_memory"] / 1e6

    client().flushall()
    refill = _seconds(_sweep, times=1)
    assert ready_set.size("default") == window
    timings = f"sweep {_seconds(_sweep) * 1000:.0f} ms, counts {_seconds(counts.queue_stats) * 1000:.0f} ms"

    workers = rig.workers(rig.scaled(quick=1, full=2))
    rig.until(lambda: counts.task_counts()[State.SUCCEEDED] > 3 * window)
    for worker in workers:
        worker.terminate()
        worker.wait()
    assert ready_set.size("default") <= window
    waiting = Task.objects.filter(state__in=WAITING).count()
    ran = [entry.task for entry in rig.ledger("ended")]
    until = f"Redis is refilled; it holds {window:,} ids in {megabytes:.1f} MB; {timings}"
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
