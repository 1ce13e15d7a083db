"""How many tasks one process may claim, and the runs that it holds until their endings are stored."""

import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from uuid import UUID

from django.conf import settings

from scheduler.process.registry import URGENT_QUEUES
from scheduler.run import Run

# A task that ends within this is short.
SHORT_SECONDS = 0.1
# A process claims ahead as many tasks of a queue as it has finished in this time, if all of them were short.
AHEAD_SECONDS = 0.25
# While it claims ahead, it waits at most this long for more endings to store in one statement.
GATHER_SECONDS = 0.02


class Capacity:
    """A task is claimed when a thread is free for it, or will be in a moment. So no worker hoards long tasks."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.is_open = True
        # The run that must have the process to itself, because it keeps being in workers that die.
        self.isolated: Run | None = None
        self._most_ahead: int = settings.TASK_CLAIM_AHEAD
        self._runs: dict[UUID, Run] = {}
        self._ahead: set[UUID] = set()
        self._ended: dict[UUID, Run] = {}
        self._reserved = 0
        self._short_endings: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=self._most_ahead)
        )
        self._priority_of_waiting: dict[str, float] = {}
        lock = threading.RLock()
        self._room_made = threading.Condition(lock)
        self._run_ended = threading.Condition(lock)

    def runs(self) -> list[Run]:
        with self._room_made:
            return list(self._runs.values())

    def wait_for_room(self, queue: str, seconds: float) -> int:
        with self._room_made:
            return self._room_made.wait_for(lambda: self._room(queue), seconds)

    def reserve(self, queue: str, wanted: int, *, seconds: float = 0, priority: float = math.inf) -> int:
        """Set room aside for a claim, which `admit` must follow. Of the queues that wait, the most urgent gets it."""
        with self._room_made:
            self._priority_of_waiting[queue] = priority
            room = self._room_made.wait_for(
                lambda: 0 if self._is_outranked(queue) else self._room(queue), seconds
            )
            del self._priority_of_waiting[queue]
            self._reserved += (granted := min(wanted, room))
            return granted

    def threads_free_for(self, queue: str, reserved: int) -> int:
        """How many tasks of a reservation are not claimed ahead."""
        with self._room_made:
            if not self._short_endings[queue]:
                return reserved
            return max(0, self.threads - len(self._runs) + len(self._ended) - self._reserved + reserved)

    def admit(self, runs: Iterable[Run], reserved: int) -> None:
        with self._room_made:
            self._reserved -= reserved
            for run in runs:
                self._runs[run.claim.token] = run
                if run.claim.is_ahead:
                    self._ahead.add(run.claim.token)
            self._room_made.notify_all()

    def stop_claiming_ahead(self, queue: str, running: Iterable[Run] = ()) -> None:
        """The queue's tasks must prove short again. Those that are `running` count as busy threads from now on."""
        with self._room_made:
            self._short_endings[queue].clear()
            self._ahead.difference_update(run.claim.token for run in running)

    def isolate(self, run: Run) -> bool:
        """Stop admitting others until this run has ended. False if another run has asked first."""
        with self._room_made:
            self.isolated = self.isolated or run
            return self.isolated is run

    def wait_until_alone(self, seconds: float) -> bool:
        with self._room_made:
            return self._room_made.wait_for(lambda: len(self._runs) + self._reserved == 1, seconds)

    def hand_in(self, run: Run) -> None:
        """Queue a settled run for recording."""
        with self._run_ended:
            if run.claim.token not in self._runs:
                return
            self._ended[run.claim.token] = run
            began, ended, queue = run.began_at, run.ended_at, run.queue_name
            if (
                began
                and ended
                and ended - began < SHORT_SECONDS
                and not run.is_limited
                and queue not in URGENT_QUEUES
            ):
                self._short_endings[queue].append(ended)
            else:
                self._short_endings[queue].clear()
            if len(self._ended) == 1 or self._has_gathered_enough():
                self._run_ended.notify()

    def wait_for_ended(self, seconds: float) -> list[Run]:
        with self._run_ended:
            if self._run_ended.wait_for(lambda: self._ended, seconds):
                self._run_ended.wait_for(self._has_gathered_enough, GATHER_SECONDS)
            return list(self._ended.values())

    def release(self, runs: Iterable[Run]) -> None:
        with self._room_made:
            for run in runs:
                del self._runs[run.claim.token], self._ended[run.claim.token]
                self._ahead.discard(run.claim.token)
                if self.isolated is run:
                    self.isolated = None
            self._room_made.notify_all()

    def wait_until_empty(self, seconds: float) -> bool:
        with self._room_made:
            return self._room_made.wait_for(lambda: not self._runs and not self._reserved, seconds)

    def _has_gathered_enough(self) -> bool:
        return not self._ahead or len(self._ended) == len(self._runs)

    def _is_outranked(self, queue: str) -> bool:
        others = (
            priority for name, priority in self._priority_of_waiting.items() if name not in URGENT_QUEUES
        )
        return queue not in URGENT_QUEUES and self._priority_of_waiting[queue] > min(others)

    def _room(self, queue: str) -> int:
        if not self.is_open:
            return 0
        held = len(self._runs) + self._reserved
        if queue in URGENT_QUEUES:
            # Each urgent queue has one spare thread of its own, so that bulk work cannot starve it.
            free = 0 if self.isolated else self.threads - held
            return free if free > 0 else int(all(run.queue_name != queue for run in self._runs.values()))
        # The tasks that were claimed ahead are short, so they do not keep another queue from its turn.
        free = min(self.threads - held + len(self._ahead), self.threads + self._most_ahead - held)
        if self.isolated or free <= 0:
            return 0
        if not (ahead := self._allowance(queue)):
            return free
        room = self.threads + ahead - held
        return room if 2 * room >= ahead else 0  # A few large claims cost less than many small ones.

    def _allowance(self, queue: str) -> int:
        endings, oldest = self._short_endings[queue], time.monotonic() - AHEAD_SECONDS
        while endings and endings[0] < oldest:
            endings.popleft()
        return len(endings)
