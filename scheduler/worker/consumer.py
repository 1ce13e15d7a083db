"""Feeds Dramatiq's threads: takes hints from Redis, and claims their tasks in PostgreSQL."""

import time
from collections import deque
from collections.abc import Iterable
from typing import cast

import dramatiq

from scheduler.broker import ready_set
from scheduler.running import Run
from scheduler.store import outcomes, queries
from scheduler.worker.capacity import Floor
from scheduler.worker.loop import PAUSE_AFTER_ERROR, FailureLog

# During a rolling deploy, another worker may know an actor that this one does not.
UNKNOWN_ACTOR_GRACE_SECONDS = 600
UNKNOWN_ACTOR_RETRY_SECONDS = 10
WAIT_SECONDS = 2


class ClaimingConsumer(dramatiq.Consumer):
    def __init__(self, queue: str, floor: Floor, worker: str) -> None:
        self.queue = queue
        self.floor = floor
        self.worker = worker
        self.ready: deque[Run] = deque()
        self.suspect: Run | None = None
        self.failures = FailureLog(f"The queue {queue}")

    def __next__(self) -> Run | None:
        if not self.ready:
            try:
                if self.suspect:
                    self._start_when_alone(self.suspect)
                else:
                    self._claim()
            except Exception as error:
                self.failures.note(error)
                time.sleep(PAUSE_AFTER_ERROR)
            else:
                self.failures.clear()
        return self.ready.popleft() if self.ready else None

    def ack(self, message: dramatiq.MessageProxy) -> None:
        self._put_back(cast(Run, message), outcomes.INTERRUPTED)  # Changes nothing if the run has its ending.

    nack = ack

    def requeue(self, messages: Iterable[dramatiq.MessageProxy]) -> None:
        for message in messages:
            self.ack(message)

    def _claim(self) -> None:
        room = self.floor.wait_for_room(self.queue, WAIT_SECONDS)
        if not room or not (taken := ready_set.take(self.queue, room)):
            return
        # Another queue may have filled the threads while this one waited on Redis.
        ids = list(taken)
        granted = self.floor.reserve(self.queue, len(ids))
        runs: list[Run] = []
        try:
            if surplus := ids[granted:]:
                ready_set.put(self.queue, {task_id: taken[task_id] for task_id in surplus})
            if granted:
                runs = claim_runs(ids[:granted], self.worker)
        finally:
            self.floor.admit(runs, granted)
        for run in runs:
            self._route(run)

    def _route(self, run: Run) -> None:
        if run.actor_name not in dramatiq.get_broker().actors:
            self._put_back(run, _unknown_actor(run))
        elif run.claim.crashes < outcomes.CRASHES_BEFORE_ISOLATION:
            self.ready.append(run)
        elif self.floor.isolate(run):
            self.suspect = run
        else:
            self._put_back(
                run, outcomes.deferred(1, "Waiting for a worker to itself, after repeated crashes")
            )

    def _start_when_alone(self, run: Run) -> None:
        if not self.floor.is_open:
            self._put_back(run, outcomes.INTERRUPTED)
            self.suspect = None
        elif self.floor.wait_until_alone(WAIT_SECONDS):
            queries.mark_alone(run.claim.id, run.claim.token)
            self.ready.append(run)
            self.suspect = None

    def _put_back(self, run: Run, ending: outcomes.Ending) -> None:
        run.settle(ending)
        self.floor.hand_in(run)


def claim_runs(ids: list[str], worker: str) -> list[Run]:
    """Claim the tasks, oldest first. One whose message cannot be read becomes a dead letter."""
    runs = {}
    for claim in queries.claim(ids, worker):
        try:
            runs[str(claim.id)] = Run(claim)
        except Exception as error:
            ending = outcomes.failed(f"The stored message cannot be decoded: {error}")
            queries.finish([{"id": claim.id, "token": claim.token} | vars(ending)])
    return [runs[task_id] for task_id in ids if task_id in runs]


def _unknown_actor(run: Run) -> outcomes.Ending:
    reason = f"No worker has an actor named {run.actor_name}. Is its module in JOBMILL_ACTOR_MODULES?"
    if run.claim.age_seconds < UNKNOWN_ACTOR_GRACE_SECONDS:
        return outcomes.deferred(UNKNOWN_ACTOR_RETRY_SECONDS, reason)
    return outcomes.failed(reason)
