"""The threads beside a Dramatiq worker that keep its tasks' rows true."""

import time
from contextlib import suppress

import dramatiq
from django.conf import settings
from dramatiq.middleware import Shutdown, TimeLimitExceeded

from scheduler.broker import waking
from scheduler.process.registry import URGENT_QUEUES
from scheduler.run import Run, record
from scheduler.store import outcomes, queries
from scheduler.worker.capacity import SHORT_SECONDS, Capacity
from scheduler.worker.consumer import QueueConsumer
from scheduler.worker.leadership import Leadership, renewal_seconds
from scheduler.worker.loop import OUTAGES, Loop
from scheduler.worker.work_queue import LONGEST_WAIT_SECONDS, WorkQueue

WATCH_SECONDS = 0.25


class Upkeep:
    """Make it before the worker starts its threads, since it replaces the queue that they read."""

    def __init__(self, worker: dramatiq.Worker) -> None:
        self.worker = worker
        queues = set(worker.consumer_whitelist or worker.broker.get_declared_queues())
        threads = worker.worker_threads
        worker.worker_threads += len(queues.intersection(URGENT_QUEUES))
        self.work_queue = worker.work_queue = WorkQueue(threads)  # type: ignore[assignment]
        self.capacity = Capacity(threads)
        self.leadership = Leadership(threads, queues)
        self.loops = [
            Loop("The heartbeat", self._keep_leases),
            Loop("The recording of results", self._record_endings),
            Loop("The watch on running tasks", self._watch),
            Loop("The sweep", self.leadership.sweep_and_wait, first_wait=0.1),
            *self.leadership.loops,
        ]

    def start(self) -> None:
        for loop in self.loops:
            loop.start()

    def consumer(self, queue: str) -> QueueConsumer:
        return QueueConsumer(queue, self.capacity, self.leadership.name, self.worker.worker_timeout / 1000)

    def begin_shutdown(self) -> None:
        """Take on nothing more, and tell the tasks that asked to be told."""
        self.capacity.is_open = False
        self.give_back(self.work_queue.withdraw(older_than=0))
        for run in self.capacity.runs():
            if run.rules.get("notify_shutdown"):
                run.interrupt(Shutdown)

    def stop(self) -> None:
        """Store what has ended, put the rest back without charging it, and leave."""
        self.give_back(self.capacity.runs())
        self.capacity.wait_until_empty(3)
        for loop in self.loops:
            loop.stopped.set()
        for loop in self.loops:
            loop.stop()
        with suppress(*OUTAGES):
            self.leadership.resign()

    def give_back(self, runs: list[Run]) -> None:
        for run in runs:
            run.settle(outcomes.UNSTARTED if run.began_at is None else outcomes.INTERRUPTED)
            self.capacity.hand_in(run)

    def _keep_leases(self) -> float:
        # A run that was claimed a moment ago has a fresh lease, and will most likely end before the next renewal.
        recent = time.monotonic() - SHORT_SECONDS
        if rows := [run.as_row() for run in self.capacity.runs() if run.claimed_at < recent]:
            queries.renew(rows)
        self.leadership.beat_if_due()
        return renewal_seconds()

    def _record_endings(self) -> float:
        if ended := self.capacity.wait_for_ended(min(WATCH_SECONDS, settings.TASK_SWEEP_SECONDS)):
            record(ended)
            self.capacity.release(ended)
            waking.wake({run.queue_name for run in ended if run.is_limited})
        return 0

    def _watch(self) -> float:
        self.give_back(self.work_queue.withdraw(LONGEST_WAIT_SECONDS if self.capacity.is_open else 0))
        now = time.monotonic()
        for run in self.capacity.runs():
            if run.ending or run.began_at is None:
                continue
            if now > run.began_at + SHORT_SECONDS:
                self.capacity.stop_claiming_ahead(run.queue_name, [run])
            if now > run.deadline:
                run.interrupt(TimeLimitExceeded)
        return WATCH_SECONDS
