"""A worker's heartbeat, its bid to lead, and the leader's sweep."""

import json
import logging
import os
import secrets
import socket
import time
from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from redis import RedisError

from scheduler.broker import waking
from scheduler.broker.stock_messages import StockMessageWatch
from scheduler.process.supervisor import SUPERVISED
from scheduler.store import queries
from scheduler.worker import sweep
from scheduler.worker.election import configured_lease
from scheduler.worker.election.candidate import Candidate
from scheduler.worker.loop import Loop

logger = logging.getLogger(__name__)

SWEEPS_BETWEEN_TIDYING = 5
SHORTEST_WAIT = 0.02


def process_name() -> str:
    """The suffix tells a restarted container from its former self, which had the same host and pid."""
    return name_of(os.getpid(), os.environ.get(SUPERVISED) or secrets.token_hex(2))


def name_of(pid: int, suffix: str) -> str:
    return f"{socket.gethostname()}:{pid}:{suffix}"


def renewal_seconds() -> float:
    """Progress is stored with each renewal, so this is also how fresh it is."""
    return float(min(1, settings.TASK_LEASE_SECONDS / 6))


def leader_seconds() -> float:
    """The leader's own lease. A leader that was out of touch for this long distrusts what it then sees."""
    return max(float(settings.TASK_LEASE_SECONDS) / 4, 3 * renewal_seconds())


def disconnected_seconds() -> float:
    """How long a worker may be both silent and disconnected. No stall that the leader overlooks is as long."""
    return leader_seconds() + 2 * renewal_seconds()


class Leadership:
    def __init__(self, threads: int, queues: Iterable[str]) -> None:
        self.name = process_name()
        self.is_leader = False
        self._row = {"name": self.name, "host": socket.gethostname(), "pid": os.getpid(), "threads": threads}
        self._row["queues"] = json.dumps(sorted(queues))
        self._last_beat: float | None = None
        self._rescue_from = 0.0
        self._tidy_from = 0.0
        self._sweep_at = 0.0
        self._stock_messages = StockMessageWatch()
        lease = configured_lease()
        self._candidate = Candidate(lease, self.name, self._reaches_postgresql) if lease else None
        # It bids in a thread of its own, so that a slow API server never delays the renewal of tasks' leases.
        self.loops = [Loop("The election", self._candidate.step, first_wait=0.2)] if self._candidate else []

    def beat_if_due(self) -> None:
        lease = settings.TASK_LEASE_SECONDS
        if self._last_beat and time.monotonic() - self._last_beat < renewal_seconds():
            return
        # The Lease's holder takes the leader's row too. So `status` names it, and there is one leader even
        # while workers differ in LEADER_ELECTION. A bid for no time at all gives the row up.
        may_lead = self._may_lead()
        leads = queries.heartbeat(self._row, leader_seconds=leader_seconds() if may_lead else 0) and may_lead
        now = time.monotonic()
        if self._last_beat is None:  # An outage may just have ended, and others be about to reconnect.
            self._rescue_from = now + lease / 3
        elif self._was_cut_off(now):
            self._rescue_from = now + lease
        self._last_beat = now
        if leads != self.is_leader:
            logger.info("Worker %s is %s.", self.name, "the leader" if leads else "no longer the leader")
        self.is_leader = leads

    def sweep_and_wait(self) -> float:
        """A step of the sweep's loop. A task that falls due before the next sweep cuts the wait short."""
        if not self.is_leader:
            return min(float(settings.TASK_SWEEP_SECONDS), renewal_seconds() / 4)
        if (left := self._sweep_at - time.monotonic()) <= 0 or waking.wait(waking.SWEEP, left):
            self._sweep_at = time.monotonic() + self.sweep_if_leader()
            return SHORTEST_WAIT
        return 0

    def sweep_if_leader(self) -> float:
        """One sweep. Returns the seconds until the next, which is sooner if a task falls due."""
        interval: float = settings.TASK_SWEEP_SECONDS
        if not (self.is_leader and self._may_lead()):
            return interval
        self._rescue()
        sweep.promote()
        sweep.replenish()
        if (now := time.monotonic()) >= self._tidy_from:
            self._tidy_from = now + SWEEPS_BETWEEN_TIDYING * interval
            sweep.tidy()
            if not waking.outage.is_ongoing:
                with suppress(RedisError):
                    self._stock_messages.report_new()
        until_due = queries.seconds_until_next_due()
        return interval if until_due is None else min(interval, max(until_due, SHORTEST_WAIT))

    def resign(self) -> None:
        self.is_leader = False
        if self._candidate:
            self._candidate.resign()
        queries.unregister(self.name)

    def _may_lead(self) -> bool:
        return self._candidate is None or self._candidate.holds_lease

    def _reaches_postgresql(self) -> bool:
        """A worker that does not cannot sweep, so it must not keep the Lease from one that can."""
        return self._last_beat is not None and not self._was_cut_off(time.monotonic())

    def _rescue(self) -> None:
        """A stall of PostgreSQL, or of this process, makes live workers look dead. They get a lease to return."""
        started = time.monotonic()

        def can_judge() -> bool:
            now = time.monotonic()
            if now - started > leader_seconds():
                self._rescue_from = now + settings.TASK_LEASE_SECONDS
            return now >= self._rescue_from and not self._was_cut_off(now)

        if can_judge():
            sweep.rescue(disconnected_seconds=disconnected_seconds(), can_judge=can_judge)

    def _was_cut_off(self, now: float) -> bool:
        """If this worker could not reach PostgreSQL, others could not renew their leases either."""
        return self._last_beat is not None and now - self._last_beat > leader_seconds()
