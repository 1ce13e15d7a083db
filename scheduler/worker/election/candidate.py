"""One worker's bid for the Lease, by the rules that Kubernetes' own controllers follow.

No two clocks are compared. The holder counts from just before its last renewal, and the others from when they
first saw that renewal. The holder also counts to less, so it has stepped down before anyone takes over.

The client's own `leaderelection` module sets no time limit on its requests, so its leader never steps down
while the network drops packets. It also hides a refusal, and cannot hand the Lease back.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Protocol

logger = logging.getLogger(__name__)

LEASE_SECONDS = 8
STEP_DOWN_SECONDS = 6
BID_SECONDS = 2


class LeaseError(Exception):
    """The API server is out of reach, or refuses."""


@dataclass(frozen=True)
class Term:
    """What a Lease says. One that does not exist yet has these defaults."""

    holder: str | None = None
    seconds: int = LEASE_SECONDS
    acquired_at: datetime | None = None
    renewed_at: datetime | None = None
    transitions: int = 0
    # It holds the version that a write must match. An edit of a label is no sign of the holder's life.
    metadata: Any = field(default=None, compare=False)


class Lease(Protocol):
    def read(self) -> Term: ...

    def write(self, term: Term) -> bool:
        """False if another worker has written since the term was read."""


class Candidate:
    def __init__(self, lease: Lease, name: str, is_fit: Callable[[], bool]) -> None:
        self._lease = lease
        self._name = name
        self._is_fit = is_fit
        self._holds_until = 0.0
        self._seen = Term()
        self._free_from = 0.0
        self._is_failing = False

    @property
    def holds_lease(self) -> bool:
        return time.monotonic() < self._holds_until

    def step(self) -> float:
        """Take or renew the Lease if it can. Returns the seconds until the next bid."""
        try:
            self._bid()
        except LeaseError as error:
            if not self._is_failing:
                logger.warning("The election waits for Kubernetes: %s", error)
            self._is_failing = True
        else:
            if self._is_failing:
                logger.info("The election works again.")
            self._is_failing = False
        until_free = self._free_from - time.monotonic()
        return until_free if 0 < until_free < BID_SECONDS else BID_SECONDS

    def resign(self) -> None:
        """Hand the Lease back, so that the next leader need not wait for it to run out."""
        held, self._holds_until = self.holds_lease, 0.0
        with suppress(LeaseError):
            if held and (term := self._lease.read()).holder == self._name:
                self._lease.write(replace(term, holder=None))

    def _bid(self) -> None:
        if not self._is_fit():
            self.resign()
            return
        term = self._lease.read()
        now = time.monotonic()
        if term.holder == self._name:
            bid = term
        else:
            self._holds_until = 0.0
            self._watch(term, now)
            if now < self._free_from:
                return
            bid = replace(term, acquired_at=datetime.now(UTC), transitions=term.transitions + 1)
        bid = replace(bid, holder=self._name, seconds=LEASE_SECONDS, renewed_at=datetime.now(UTC))
        if self._lease.write(bid):
            self._holds_until = now + STEP_DOWN_SECONDS
            self._seen, self._free_from = bid, 0.0

    def _watch(self, term: Term, now: float) -> None:
        """Work out when the Lease is free."""
        if term == self._seen:
            return
        if term.holder:
            self._free_from = now + term.seconds
        elif term.renewed_at:  # It was handed back.
            self._free_from = now
        elif self._seen.holder not in (None, self._name):  # It was deleted, and its holder may not know yet.
            self._free_from = now + self._seen.seconds
        self._seen = term
