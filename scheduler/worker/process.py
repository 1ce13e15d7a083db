"""One worker process: Dramatiq's threads, and the loops that keep their tasks' rows true."""

import faulthandler
import logging
import sys
import time
from contextlib import suppress
from typing import cast

import dramatiq
from django.conf import settings
from dramatiq.middleware import Shutdown, TimeLimitExceeded

from scheduler import running
from scheduler.broker.durable import DurableBroker
from scheduler.process.registry import URGENT_QUEUES
from scheduler.process.supervisor import StopSignals
from scheduler.signals import process_started
from scheduler.store import outcomes, queries
from scheduler.worker.capacity import Floor
from scheduler.worker.consumer import ClaimingConsumer
from scheduler.worker.leadership import Leadership
from scheduler.worker.loop import OUTAGES, Loop

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.25
THREAD_WAKE_MILLISECONDS = 60_000


def renewal_seconds() -> float:
    """Progress is stored with each renewal, so this is also how fresh it is."""
    return float(min(1, settings.TASK_LEASE_SECONDS / 6))


class WorkerProcess:
    def __init__(self, queues: set[str], threads: int) -> None:
        self.floor = Floor(threads)
        self.leadership = Leadership(threads, queues)
        self.must_restart = False
        broker = cast(DurableBroker, dramatiq.get_broker())
        broker.consumer_factory = lambda queue: ClaimingConsumer(queue, self.floor, self.leadership.name)
        for queue in queues:
            broker.declare_queue(queue)
        self.dramatiq = dramatiq.Worker(
            broker,
            queues=queues,
            worker_threads=threads + len(queues.intersection(URGENT_QUEUES)),
            worker_timeout=THREAD_WAKE_MILLISECONDS,
        )
        self.keeper = Loop("The heartbeat", self._keep_leases)
        self.loops = [
            self.keeper,
            Loop("The recording of results", self._record_endings),
            Loop("The sweep", self.leadership.sweep_if_leader, first_wait=0.1),
        ]

    def run(self, signals: StopSignals) -> None:
        """Work until a signal comes or a thread is lost. Then the caller must end the process."""
        self.dramatiq.broker.emit_after("process_boot")
        process_started.send_robust(None, queues=self.dramatiq.consumer_whitelist)
        for loop in self.loops:
            loop.start()
        self.dramatiq.start()
        logger.info(
            "Worker %s is ready on %s.", self.leadership.name, ", ".join(sorted(self.dramatiq.consumers))
        )
        while not signals.received and not self.must_restart:
            self._watch()
            time.sleep(WATCH_SECONDS)
        self._drain(signals)
        self.keeper.stop()
        with suppress(*OUTAGES):
            self.leadership.resign()

    def _keep_leases(self) -> float:
        if runs := self.floor.runs():
            queries.renew([run.as_row() for run in runs])
        self.leadership.beat_if_due()
        return renewal_seconds()

    def _record_endings(self) -> float:
        if ended := self.floor.wait_for_ended(60):
            running.record(ended)
            self.floor.release(ended)
        return 0

    def _watch(self) -> None:
        # This timer needs no GIL, so it ends the process even if one C call freezes every thread.
        faulthandler.dump_traceback_later(
            max(60, 4 * settings.TASK_LEASE_SECONDS), file=sys.stderr, exit=True
        )
        now = time.monotonic()
        for run in self.floor.runs():
            if run.ending or now < run.deadline:
                continue
            run.interrupt(TimeLimitExceeded)
            if now > (run.interrupted_at or now) + settings.TASK_LEASE_SECONDS / 3:
                run.settle(
                    run.ending_for(TimeLimitExceeded("It was stuck in a call that cannot be interrupted."))
                )
                # The floor closes first: the stuck thread must not be given another task.
                self._restart(f"Task {run.message_id} is stuck past its time limit")
                self.floor.hand_in(run)
        if not all(thread.is_alive() for thread in (*self.dramatiq.workers, *self.loops)):
            self._restart("A thread has died")

    def _restart(self, reason: str) -> None:
        if not self.must_restart:
            logger.error("%s. This worker restarts to get the thread back.", reason)
        self.floor.is_open = False
        self.must_restart = True

    def _drain(self, signals: StopSignals) -> None:
        """Let running tasks finish for a while, then put the rest back without charging them."""
        self.floor.is_open = False
        deadline = time.monotonic() + settings.TASK_DRAIN_SECONDS
        if runs := self.floor.runs():
            logger.info("Waiting up to %g s for %d running tasks.", settings.TASK_DRAIN_SECONDS, len(runs))
        while (
            not self.floor.wait_until_empty(WATCH_SECONDS)
            and time.monotonic() < deadline
            and not signals.hurried
        ):
            self._watch()
        for run in self.floor.runs():
            run.interrupt(Shutdown)
        self.floor.wait_until_empty(1)
        for run in self.floor.runs():
            run.settle(outcomes.INTERRUPTED)
            self.floor.hand_in(run)
        self.floor.wait_until_empty(3)
