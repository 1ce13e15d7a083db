"""Feeds Dramatiq's threads from one queue: waits to be woken, and then claims until the queue is empty."""

import sys
import time
from collections import deque
from collections.abc import Iterable
from typing import cast

import dramatiq

from scheduler.broker import waking
from scheduler.run import Run
from scheduler.store import outcomes, queries
from scheduler.store.queries.claiming import Position
from scheduler.worker.capacity import Capacity
from scheduler.worker.limited_claims import claim_within_limits
from scheduler.worker.loop import PAUSE_AFTER_ERROR, FailureLog

# During a rolling deploy, another worker may know an actor that this one does not.
UNKNOWN_ACTOR_GRACE_SECONDS = 600
UNKNOWN_ACTOR_RETRY_SECONDS = 10
WAIT_SECONDS = 1.0
# An idle worker looks this often unasked, since a broker may drop every wake-up and report nothing.
LONGEST_SILENCE_SECONDS = 5.0
# Finished tasks leave dead entries at the front of the index until a vacuum. So claims that follow each other
# closely go on from the last one's place, and only this often look at the front, for a more urgent task.
FRONT_OF_QUEUE_SECONDS = 0.25


class QueueConsumer(dramatiq.Consumer):
    def __init__(
        self, queue: str, capacity: Capacity, worker: str, wait_seconds: float = WAIT_SECONDS
    ) -> None:
        self.queue = queue
        self.capacity = capacity
        self.worker = worker
        self.wait_seconds = min(wait_seconds, WAIT_SECONDS)
        self.ready: deque[Run] = deque()
        self.to_run_alone: Run | None = None
        self.failures = FailureLog(f"The queue {queue}")
        # When to claim without being woken, on the monotonic clock.
        self._claim_at = 0.0
        self._was_idle = True
        self._is_limited = False
        # That of the last task claimed, which is the best guess at the next one's.
        self._priority = self._best_priority()
        self._position: Position | None = None
        self._front_seen_at = 0.0

    def __next__(self) -> Run | None:
        if not self.ready:
            try:
                if self.to_run_alone:
                    self._start_when_alone(self.to_run_alone)
                elif self._wait_for_work():
                    self._claim()
            except Exception as error:
                self.failures.note(error)
                time.sleep(PAUSE_AFTER_ERROR)
            else:
                self.failures.clear()
        return self.ready.popleft() if self.ready else None

    def ack(self, message: dramatiq.MessageProxy) -> None:
        run = cast(Run, message)
        # This changes nothing if the run has its ending.
        self._put_back(run, outcomes.UNSTARTED if run.began_at is None else outcomes.INTERRUPTED)

    nack = ack

    def requeue(self, messages: Iterable[dramatiq.MessageProxy]) -> None:
        for message in messages:
            self.ack(message)

    def _wait_for_work(self) -> bool:
        if self._claim_at <= time.monotonic():
            return True
        # A wake-up goes to one worker, so only one that has room listens for it.
        if not self.capacity.wait_for_room(self.queue, self.wait_seconds):
            return False
        listening = max(self.wait_seconds, 2 * waking.waker().overrun)
        if not waking.wait(self.queue, min(listening, self._claim_at - time.monotonic())):
            return self._claim_at <= time.monotonic()
        self._claim_at, self._was_idle, self._priority = 0, True, self._best_priority()
        if not self.capacity.wait_for_room(self.queue, 0):
            self._wake_another()
        return True

    def _claim(self) -> None:
        room = self.capacity.reserve(
            self.queue, sys.maxsize, seconds=self.wait_seconds, priority=self._priority
        )
        if not room:
            return
        runs: list[Run] = []
        try:
            runs = self._claim_within_limits(room) if self._is_limited else self._claim_freely(room)
        finally:
            self.capacity.admit(runs, room)
        for run in runs:
            self._priority = run.claim.priority
            self._route(run)
        if len(runs) == room:
            self._wake_another()

    def _claim_freely(self, room: int) -> list[Run]:
        now = time.monotonic()
        free_threads = self.capacity.threads_free_for(self.queue, room)
        if free_threads >= room or now > self._front_seen_at + FRONT_OF_QUEUE_SECONDS:
            self._position = None
        if self._position is None:
            self._front_seen_at = now
        claims = queries.claim_next(
            self.queue, self.worker, room, free_threads=free_threads, start=self._position
        )
        if claims is None:
            self._is_limited = True
            self.capacity.stop_claiming_ahead(self.queue)
            return []
        if len(claims) < room and self._position is None:
            self._claim_at = now + LONGEST_SILENCE_SECONDS
        self._position = (claims[-1].priority, claims[-1].run_at) if len(claims) == room else None
        return runs_of(claims)

    def _claim_within_limits(self, room: int) -> list[Run]:
        if (limited := claim_within_limits(self.queue, self.worker, room)) is None:
            self._is_limited = False
            return []
        if len(limited.claims) < room:
            self._claim_at = time.monotonic() + min(limited.seconds_to_wait, LONGEST_SILENCE_SECONDS)
        runs = runs_of(limited.claims)
        for run in runs:
            run.is_limited = True
        return runs

    def _wake_another(self) -> None:
        """Once after each wake-up, when there may be more work than this worker can take."""
        if self._was_idle:
            self._was_idle = False
            waking.wake([self.queue])

    def _best_priority(self) -> int:
        actors = list(dramatiq.get_broker().actors.values())
        return min((actor.priority for actor in actors if actor.queue_name == self.queue), default=0)

    def _route(self, run: Run) -> None:
        if not self.capacity.is_open:
            self._put_back(run, outcomes.UNSTARTED)
        elif run.actor_name not in dramatiq.get_broker().actors:
            self._put_back(run, _unknown_actor(run))
        elif run.claim.crashes < outcomes.CRASHES_BEFORE_ISOLATION:
            self.ready.append(run)
        elif self.capacity.isolate(run):
            self.to_run_alone = run
        else:
            self._put_back(
                run, outcomes.deferred(1, "Waiting for a worker to itself, after repeated crashes")
            )

    def _start_when_alone(self, run: Run) -> None:
        if not self.capacity.is_open:
            self._put_back(run, outcomes.UNSTARTED)
            self.to_run_alone = None
        elif self.capacity.wait_until_alone(self.wait_seconds):
            queries.mark_alone(run.claim.id, run.claim.token)
            run.ready_at = time.monotonic()
            self.ready.append(run)
            self.to_run_alone = None

    def _put_back(self, run: Run, ending: outcomes.Ending) -> None:
        run.settle(ending)
        self.capacity.hand_in(run)


def runs_of(claims: list[queries.Claim]) -> list[Run]:
    """A task whose message cannot be read becomes a dead letter, and the others go on."""
    runs = []
    for claim in claims:
        try:
            runs.append(Run(claim))
        except Exception as error:
            ending = outcomes.failed(f"The stored message cannot be decoded: {error}")
            queries.end_runs([{"id": claim.id, "token": claim.token} | ending.as_row()])
    return runs


def _unknown_actor(run: Run) -> outcomes.Ending:
    reason = f"No worker has an actor named {run.actor_name}. Is its module in JOBMILL_ACTOR_MODULES?"
    if run.claim.age_seconds < UNKNOWN_ACTOR_GRACE_SECONDS:
        return outcomes.deferred(UNKNOWN_ACTOR_RETRY_SECONDS, reason)
    return outcomes.failed(reason)
