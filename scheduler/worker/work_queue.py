"""The claimed runs that wait for one of Dramatiq's threads."""

import heapq
import time
from collections import deque
from itertools import count
from queue import Queue
from typing import Any

from scheduler.process.registry import URGENT_QUEUES
from scheduler.run import Run

# A run that has not started by then is given back: it waits behind long tasks, or its process was paused.
LONGEST_WAIT_SECONDS = 0.5


class WorkQueue(Queue[Any]):
    """It takes the place of Dramatiq's priority queue, and keeps bulk work off the urgent queues' spare threads.

    Its items are Dramatiq's, each with a run as its `message`. `Queue` calls the underscored methods under its lock.
    """

    def __init__(self, threads: int) -> None:
        super().__init__()
        self._threads = threads
        self._running = 0
        self._urgent: deque[Any] = deque()
        self._bulk: list[tuple[int, int, Any]] = []
        self._arrivals = count()

    def task_done(self) -> None:
        with self.mutex:
            self._running -= 1
        super().task_done()

    def withdraw(self, older_than: float) -> list[Run]:
        """Take out the runs that have waited for more than so many seconds."""
        with self.mutex:
            latest = time.monotonic() - older_than
            runs = [item.message for *_, item in self._bulk if item.message.ready_at <= latest]
            if runs:
                self._bulk = sorted(entry for entry in self._bulk if entry[-1].message.ready_at > latest)
                self.unfinished_tasks -= len(runs)
                self.all_tasks_done.notify_all()
                self.not_empty.notify_all()
            return runs

    def _qsize(self) -> int:
        """How many may start now. `get` waits while this is zero."""
        if self._urgent or not self._bulk or self._running >= self._threads:
            return len(self._urgent)
        return int(time.monotonic() - self._bulk[0][-1].message.ready_at < LONGEST_WAIT_SECONDS)

    def _put(self, item: Any) -> None:
        if item.message.queue_name in URGENT_QUEUES:
            self._urgent.append(item)
        else:
            heapq.heappush(self._bulk, (item.message.claim.priority, next(self._arrivals), item))

    def _get(self) -> Any:
        self._running += 1
        return self._urgent.popleft() if self._urgent else heapq.heappop(self._bulk)[-1]
