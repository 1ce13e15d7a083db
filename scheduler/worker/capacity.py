"""The runs of one process, from their claim until their ending is stored."""

import threading
from collections.abc import Iterable
from uuid import UUID

from scheduler.process.registry import URGENT_QUEUES
from scheduler.running import Run


class Floor:
    """A task is claimed only when a thread is free for it, so no worker hoards what another could run."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.is_open = True
        self.isolated: Run | None = None
        self._runs: dict[UUID, Run] = {}
        self._reserved = 0
        self._ended: dict[UUID, Run] = {}
        lock = threading.RLock()
        self._room_made = threading.Condition(lock)
        self._run_ended = threading.Condition(lock)

    def runs(self) -> list[Run]:
        with self._room_made:
            return list(self._runs.values())

    def wait_for_room(self, queue: str, seconds: float) -> int:
        with self._room_made:
            return self._room_made.wait_for(lambda: self._room(queue), seconds)

    def reserve(self, queue: str, wanted: int) -> int:
        """Set threads aside for a claim. `admit` must follow."""
        with self._room_made:
            granted = min(wanted, self._room(queue))
            self._reserved += granted
            return granted

    def admit(self, runs: Iterable[Run], reserved: int) -> None:
        with self._room_made:
            self._reserved -= reserved
            self._runs.update((run.claim.token, run) for run in runs)
            self._room_made.notify_all()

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
            if run.claim.token in self._runs:
                self._ended[run.claim.token] = run
                self._run_ended.notify()

    def wait_for_ended(self, seconds: float) -> list[Run]:
        with self._run_ended:
            self._run_ended.wait_for(lambda: self._ended, seconds)
            return list(self._ended.values())

    def release(self, runs: Iterable[Run]) -> None:
        with self._room_made:
            for run in runs:
                del self._runs[run.claim.token], self._ended[run.claim.token]
                if self.isolated is run:
                    self.isolated = None
            self._room_made.notify_all()

    def wait_until_empty(self, seconds: float) -> bool:
        with self._room_made:
            return self._room_made.wait_for(lambda: not self._runs and not self._reserved, seconds)

    def _room(self, queue: str) -> int:
        if not self.is_open:
            return 0
        room = 0 if self.isolated else max(0, self.threads - len(self._runs) - self._reserved)
        # Each urgent queue has one spare thread of its own, so that bulk work cannot starve it.
        if not room and queue in URGENT_QUEUES:
            return int(all(run.queue_name != queue for run in self._runs.values()))
        return room
