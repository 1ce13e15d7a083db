"""How many tasks a limit lets start. Pure, with the time passed in."""

from datetime import datetime, timedelta
from typing import NamedTuple

# A worker never asks at the very moment that a start is allowed, so it may catch up on this much.
MOST_LATENESS = timedelta(milliseconds=50)


class LimitState(NamedTuple):
    """A limit's row. Its rate spaces starts evenly, so that no stretch of one period holds more than `rate`."""

    id: int
    scope: str
    name: str
    concurrency: int | None
    rate: int | None
    period: timedelta
    next_start_at: datetime | None

    def allowance(self, wanted: int, running: int, now: datetime) -> int:
        if self.concurrency is not None:
            wanted = min(wanted, self.concurrency - running)
        if self.rate is not None:
            wanted = min(wanted, (now - self._first_start(now)) // self._spacing + 1)
        return max(0, wanted)

    def next_start_after(self, starts: int, now: datetime) -> datetime:
        return self._first_start(now) + starts * self._spacing

    @property
    def _lateness(self) -> timedelta:
        return min(MOST_LATENESS, self.period / 20)

    @property
    def _spacing(self) -> timedelta:
        # Catching up brings starts closer together, which a slightly longer period makes up for.
        return (self.period + self._lateness) / (self.rate or 1) + timedelta.resolution

    def _first_start(self, now: datetime) -> datetime:
        earliest = now - self._lateness
        return max(self.next_start_at or earliest, earliest)
