"""A worker's heartbeat, its bid to lead, and the leader's sweep."""

import json
import logging
import os
import secrets
import socket
import time
from collections.abc import Iterable

from django.conf import settings

from scheduler.broker.stock_messages import StockMessageWatch
from scheduler.models import Leader, Worker
from scheduler.store import queries
from scheduler.worker import sweep

logger = logging.getLogger(__name__)

SWEEPS_BETWEEN_TIDYING = 5
SHORTEST_WAIT = 0.02


def process_name() -> str:
    """The suffix tells a restarted container from its former self, which had the same host and pid."""
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"


class Leadership:
    def __init__(self, threads: int, queues: Iterable[str]) -> None:
        self.name = process_name()
        self.is_leader = False
        self._row = {"name": self.name, "host": socket.gethostname(), "pid": os.getpid(), "threads": threads}
        self._row["queues"] = json.dumps(sorted(queues))
        self._last_beat: float | None = None
        self._rescue_from = 0.0
        self._tidy_from = 0.0
        self._stock_messages = StockMessageWatch()

    def beat_if_due(self) -> None:
        lease = settings.TASK_LEASE_SECONDS
        if self._last_beat and time.monotonic() - self._last_beat < lease / 6:
            return
        leads = queries.heartbeat(self._row, leader_seconds=lease * 0.6)
        now = time.monotonic()
        if self._last_beat is None:  # An outage may just have ended, and others be about to reconnect.
            self._rescue_from = now + lease / 3
        elif self._was_cut_off(now):
            self._rescue_from = now + lease
        self._last_beat = now
        if leads and not self.is_leader:
            logger.info("Worker %s is the leader.", self.name)
        self.is_leader = leads

    def sweep_if_leader(self) -> float:
        """One sweep. Returns the seconds until the next, which is sooner if a task falls due."""
        interval: float = settings.TASK_SWEEP_SECONDS
        if not self.is_leader:
            return interval
        now = time.monotonic()
        if now >= self._rescue_from and not self._was_cut_off(now):
            sweep.rescue()
        sweep.promote()
        if now >= self._tidy_from:
            self._tidy_from = now + SWEEPS_BETWEEN_TIDYING * interval
            sweep.tidy()
            self._stock_messages.report_new()
        sweep.replenish()
        until_due = queries.seconds_until_next_due()
        return interval if until_due is None else min(interval, max(until_due, SHORTEST_WAIT))

    def resign(self) -> None:
        Leader.objects.filter(worker=self.name).delete()
        Worker.objects.filter(name=self.name).delete()

    def _was_cut_off(self, now: float) -> bool:
        """If this worker could not reach PostgreSQL, others could not renew their leases either."""
        return self._last_beat is not None and now - self._last_beat > settings.TASK_LEASE_SECONDS / 2
