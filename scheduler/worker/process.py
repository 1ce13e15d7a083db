"""One worker process: a Dramatiq worker that stops on a signal, or when it has lost a thread."""

import faulthandler
import logging
import sys
import threading
import time
from typing import cast

import dramatiq
from django.conf import settings
from dramatiq.middleware import Shutdown, TimeLimitExceeded

from scheduler.broker.durable import DurableBroker
from scheduler.process.supervisor import StopSignals
from scheduler.signals import process_started
from scheduler.worker.leadership import renewal_seconds
from scheduler.worker.middleware import TaskMiddleware
from scheduler.worker.upkeep import WATCH_SECONDS, Upkeep

__all__ = ["WATCH_SECONDS", "WorkerProcess", "renewal_seconds"]

logger = logging.getLogger(__name__)

# How soon an idle thread notices that its worker is stopping.
THREAD_WAKE_MILLISECONDS = 1_000
# How long the shutdown hooks of middleware may take, once the tasks have ended.
SHUTDOWN_HOOK_SECONDS = 5


class WorkerProcess:
    upkeep: Upkeep

    def __init__(self, queues: set[str], threads: int) -> None:
        self.queues = queues
        self.must_restart = False
        broker = cast(DurableBroker, dramatiq.get_broker())
        broker.exceptions = None
        for queue in queues:
            broker.declare_queue(queue)
        self.dramatiq = dramatiq.Worker(
            broker, queues=queues, worker_threads=threads, worker_timeout=THREAD_WAKE_MILLISECONDS
        )

    def run(self, signals: StopSignals) -> None:
        """Work until a signal comes or a thread is lost. Then the caller must end the process."""
        broker = self.dramatiq.broker
        broker.emit_after("process_boot")
        process_started.send_robust(None, queues=self.queues)
        self.dramatiq.start()
        [middleware] = (each for each in broker.middleware if isinstance(each, TaskMiddleware))
        self.upkeep = middleware.upkeeps[self.dramatiq]
        logger.info("Worker %s is ready on %s.", self.upkeep.leadership.name, ", ".join(sorted(self.queues)))
        while not signals.received and not self.must_restart:
            self._watch_for_stuck_tasks()
            if not all(thread.is_alive() for thread in (*self.dramatiq.workers, *self.upkeep.loops)):
                self._restart("A thread has died")
            time.sleep(WATCH_SECONDS)
        self._shut_down(signals)

    def _watch_for_stuck_tasks(self) -> None:
        # This timer needs no GIL, so it ends the process even if one C call freezes every thread.
        faulthandler.dump_traceback_later(
            max(60, 4 * settings.TASK_LEASE_SECONDS), file=sys.stderr, exit=True
        )
        long_ago = time.monotonic() - settings.TASK_LEASE_SECONDS / 3
        for run in self.upkeep.capacity.runs():
            if run.ending is None and run.interrupted_at and max(run.interrupted_at, run.deadline) < long_ago:
                error = TimeLimitExceeded("It was stuck in a call that cannot be interrupted.")
                run.settle(run.ending_for(error), error=error)
                # Claiming stops first, since the stuck thread is not free for another task.
                self._restart(f"Task {run.message_id} is stuck past its time limit")
                self.upkeep.capacity.hand_in(run)

    def _restart(self, reason: str) -> None:
        if not self.must_restart:
            logger.error("%s. This worker restarts to get the thread back.", reason)
        self.upkeep.capacity.is_open = False
        self.must_restart = True

    def _shut_down(self, signals: StopSignals) -> None:
        """Dramatiq's own `stop` calls the shutdown hooks and waits for its threads, while this sets the deadline."""
        capacity = self.upkeep.capacity
        capacity.is_open = False
        deadline = time.monotonic() + settings.TASK_DRAIN_SECONDS
        patience = int(1000 * (settings.TASK_DRAIN_SECONDS + 2))
        stopping = threading.Thread(target=self.dramatiq.stop, args=(patience,), daemon=True)
        stopping.start()
        if running := sum(run.began_at is not None and run.ending is None for run in capacity.runs()):
            logger.info("Waiting up to %g s for %d running tasks.", settings.TASK_DRAIN_SECONDS, running)
        while (
            not capacity.wait_until_empty(WATCH_SECONDS)
            and time.monotonic() < deadline
            and not signals.hurried
        ):
            self._watch_for_stuck_tasks()
        for run in capacity.runs():
            run.interrupt(Shutdown)
        all_have_ended = capacity.wait_until_empty(1)
        self.upkeep.give_back(capacity.runs())
        capacity.wait_until_empty(3)
        if all_have_ended and not self.must_restart:
            stopping.join(SHUTDOWN_HOOK_SECONDS)
        elif stopping.is_alive():  # It waits for a thread that will never end.
            self.dramatiq.broker.emit_after("worker_shutdown", self.dramatiq)
