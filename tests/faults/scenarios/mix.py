"""One fault after another, while a long queue is worked off."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

from config.local.server import Server
from scheduler.broker.redis_client import client
from scheduler.models import Task, Worker
from scheduler.store.states import State
from tests.faults.scenarios import actors
from tests.faults.scenarios.outages import crashed
from tests.faults.scenarios.rig import Report, Rig
from tests.harness import Process


class Mix:
    """The faults of one supervisor's workers, and of the servers. The soak repeats them."""

    def __init__(self, rig: Rig, supervisor: Process) -> None:
        self.rig, self.supervisor = rig, supervisor
        self.frozen: psutil.Process | None = None

    def faults(self) -> dict[str, Callable[[], object]]:
        return {
            "a worker is killed": self.kill,
            "Redis is flushed": client().flushall,
            "a worker is terminated": partial(self._signal, signal.SIGTERM),
            "Redis crashes": partial(self.crash, self.rig.redis),
            "a worker freezes": self._freeze,
            "PostgreSQL crashes": partial(self.crash, self.rig.postgresql),
            "another worker is killed": self.kill,
        }

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    def crash(self, server: Server) -> None:
        with crashed(server):
            time.sleep(self.rig.scaled(quick=0.2, full=5.0))

    def thaw(self, *, wait: bool) -> None:
        """The frozen worker wakes only when others have taken its tasks."""
        if not self.frozen:
            return
        held = Task.objects.filter(state=State.PROCESSING, worker__contains=f":{self.frozen.pid}:")
        if wait:
            self.rig.until(lambda: not held.exists())
        if not held.exists():
            with suppress(psutil.NoSuchProcess):
                self.frozen.resume()
            self.frozen = None

    def _freeze(self) -> None:
        self.frozen = self._signal(signal.SIGSTOP)

    def _signal(self, number: signal.Signals) -> psutil.Process:
        """To a worker that holds tasks, or else to any that has started."""

        def victim() -> psutil.Process | None:
            usable = {child.pid: child for child in self.supervisor.children() if child != self.frozen}
            busy = set(Task.objects.filter(state=State.PROCESSING).values_list("worker", flat=True))
            workers = sorted(Worker.objects.filter(pid__in=usable), key=lambda row: row.name not in busy)
            return usable[workers[0].pid] if workers else None

        worker = self.rig.until(victim)
        with suppress(psutil.NoSuchProcess):  # The task that kills its worker may have been quicker.
            worker.send_signal(number)
        return worker


def mix_of_faults(rig: Rig) -> Report:
    total = rig.scaled(quick=200, full=10_000)
    rig.send(total, actors.work, rig.scaled(quick=0.1, full=0.05))
    if rig.full:  # Its three crashes take three leases.
        rig.send(1, actors.poison, ends=State.FAILED)
    rig.send(1, actors.stick, ends=State.FAILED)
    mix = Mix(rig, rig.jobmill.start("rundramatiq", "--processes", rig.scaled(quick=2, full=3)))
    faults = mix.faults().values()
    for step, fault in enumerate(faults, start=1):
        _wait_for_progress(rig, total * step // (len(faults) + 2))
        fault()
    last_fault_at = time.time()
    mix.thaw(wait=True)
    return rig.report(rig.finish() - last_fault_at, "every task has ended, after the last fault")


def _wait_for_progress(rig: Rig, tasks: int) -> None:
    rig.until(lambda: len(rig.ledger("ended")) >= tasks)
