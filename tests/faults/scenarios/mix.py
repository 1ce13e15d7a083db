"""One fault after another, while a long queue is worked off."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

from config.local.server import Server
from scheduler.broker.redis_client import client
from scheduler.models import Task
from scheduler.store.states import State
from tests.faults.scenarios import actors
from tests.faults.scenarios.outages import crashed
from tests.faults.scenarios.rig import Report, Rig


def mix_of_faults(rig: Rig) -> Report:
    total = rig.scaled(quick=200, full=10_000)
    away = rig.scaled(quick=0.2, full=5.0)
    rig.send(total, actors.work, rig.scaled(quick=0.1, full=0.05))
    if rig.full:  # Its three crashes take three leases.
        rig.send(1, actors.poison, ends=State.FAILED)
    rig.send(1, actors.stick, ends=State.FAILED)
    supervisor = rig.jobmill.start("rundramatiq", "--processes", rig.scaled(quick=2, full=3))
    frozen: list[psutil.Process] = []

    def send_signal(number: signal.Signals) -> psutil.Process:
        """To the worker that began a task last, or else to any."""

        def busy_worker() -> psutil.Process | None:
            usable = {child.pid: child for child in supervisor.children() if child not in frozen}
            pids = [*(entry.pid for entry in reversed(rig.ledger("began"))), *usable]
            return next((usable[pid] for pid in pids if pid in usable), None)

        worker = rig.until(busy_worker)
        with suppress(psutil.NoSuchProcess):  # The task that kills its worker may have been quicker.
            worker.send_signal(number)
        return worker

    def crash(server: Server) -> None:
        with crashed(server):
            time.sleep(away)

    faults: tuple[Callable[[], object], ...] = (
        partial(send_signal, signal.SIGKILL),
        client().flushall,
        partial(send_signal, signal.SIGTERM),
        partial(crash, rig.redis),
        lambda: frozen.append(send_signal(signal.SIGSTOP)),
        partial(crash, rig.postgresql),
        partial(send_signal, signal.SIGKILL),
    )
    for step, fault in enumerate(faults, start=1):
        _wait_for_progress(rig, total * step // (len(faults) + 2))
        fault()
    last_fault_at = time.time()

    # The frozen worker wakes only when others have taken its tasks.
    rig.until(lambda: not Task.objects.filter(state=State.PROCESSING, worker__contains=f":{frozen[0].pid}:"))
    with suppress(psutil.NoSuchProcess):
        frozen[0].resume()
    return rig.report(rig.finish() - last_fault_at, "every task has ended, after the last fault")


def _wait_for_progress(rig: Rig, tasks: int) -> None:
    rig.until(lambda: len(rig.ledger("ended")) >= tasks)
