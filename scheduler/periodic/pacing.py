"""When the next request of a warm-up may leave. These are pure functions, with the time passed in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum, auto
from itertools import count
from math import ceil
from typing import Self
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
# A request that passes the gate at the last moment still has to leave before the window closes.
CLOSING_MARGIN = timedelta(seconds=1)


class Hold(Enum):
    WINDOW = auto()
    QUOTA = auto()
    SPACING = auto()


@dataclass(frozen=True)
class Pace:
    """With no quotas there is no warm-up, and no window either unless `keeps_window` is set."""

    quotas: tuple[int, ...]
    start_hour: int
    end_hour: int
    zone: ZoneInfo
    jitter: tuple[float, float]
    max_per_minute: float
    keeps_window: bool = False

    @property
    def has_window(self) -> bool:
        return bool(self.quotas) or self.keeps_window

    def without_quota(self) -> Self:
        """The pace for what is urgent: only the window and the limit for a minute hold."""
        return replace(self, quotas=(), jitter=(0, 0), keeps_window=self.has_window)

    @property
    def least_gap(self) -> timedelta:
        return timedelta(minutes=1 / self.max_per_minute)

    def quota(self, ramp_day: int) -> int | None:
        return self.quotas[min(ramp_day, len(self.quotas)) - 1] if self.quotas else None

    def window(self, day: date) -> tuple[datetime, datetime]:
        """When it opens and closes, in UTC so that sums stay right across a clock change."""
        start, end = (self.start_hour, self.end_hour) if self.has_window else (0, 24)
        midnight = datetime.combine(day, time(), self.zone)
        opens, closes = (
            midnight + timedelta(hours=hour) for hour in (start, end if end > start else end + 24)
        )
        return opens.astimezone(UTC), closes.astimezone(UTC)

    def day_of(self, moment: datetime) -> date:
        """A window that crosses midnight belongs to the day on which it opened."""
        day = moment.astimezone(self.zone).date()
        return day - DAY if moment < self.window(day - DAY)[1] else day


@dataclass(frozen=True)
class Usage:
    """How far the ramp and one of its days have got. A day `counts` once it had a final answer."""

    day: date
    ramp_day: int = 1
    sent: int = 0
    counts: bool = False
    last_sent_at: datetime | None = None


@dataclass(frozen=True)
class RampDay:
    day: date
    quota: int | None
    sent: int
    projected: int = 0


def parse_quotas(text: str) -> tuple[int, ...]:
    """Reads "50,100,200". Raises ValueError."""
    quotas = tuple(map(int, text.strip("[]").split(",")))
    # "500,1,000" has a thousands separator, and would be read as a day of one request.
    if not all(1 <= quota <= 10**9 for quota in quotas) or re.search(r",0\d", text):
        raise ValueError
    return quotas


def has_quota(pace: Pace, usage: Usage) -> bool:
    quota = pace.quota(usage.ramp_day)
    return quota is None or usage.sent < quota


def next_send(
    pace: Pace, usage: Usage, now: datetime, ready_since: datetime, luck: float
) -> tuple[datetime, Hold]:
    """The first moment, from `now` on, at which a request may leave, and what holds it until then.

    `ready_since` is when files began to wait. `luck` is a random fraction, from 0 to 1, that places this
    request's delay between the least and the most jitter.
    """
    last = usage.last_sent_at
    earliest = max(now, last + pace.least_gap) if last else now
    jitter = timedelta(seconds=pace.jitter[0] + luck * (pace.jitter[1] - pace.jitter[0]))
    if not pace.has_window:
        return max(earliest, earliest if last and last >= ready_since else ready_since + jitter), Hold.SPACING

    today = pace.day_of(now)
    is_spent = today == usage.day and not has_quota(pace, usage)
    day = today + DAY if is_spent else today
    while True:
        opens, closes = pace.window(day)
        closes -= CLOSING_MARGIN
        start = max(opens, ready_since)
        due = max(earliest, opens)
        if not last or last < start:
            due = max(due, start + min(jitter, (closes - start) / 2))
        if pace.quotas and last and last >= opens and day == usage.day:
            due = max(due, last + _gap(pace, usage, closes - last, luck))
        if due < closes:
            return due, Hold.QUOTA if is_spent else Hold.WINDOW if now < opens else Hold.SPACING
        day += DAY


def _gap(pace: Pace, usage: Usage, time_left: timedelta, jitter_fraction: float) -> timedelta:
    """An even share of the time left, so that lost time is never made up in a burst.

    The first request of a window was delayed by the jitter, and later ones inherit that delay. Each gap only
    varies by the jitter's range, which is narrowed so that requests cannot bunch.
    """
    share = time_left / ((pace.quota(usage.ramp_day) or 0) - usage.sent + 1)
    spread = min(timedelta(seconds=pace.jitter[1] - pace.jitter[0]), share / 2)
    return share + spread * (jitter_fraction - 0.5)


def project(pace: Pace, usage: Usage, now: datetime, files: int) -> Iterator[RampDay]:
    """Today, and each later day until the files are sent, if every request succeeds."""
    ramp_day, sent, counts = usage.ramp_day, usage.sent, usage.counts
    for day in (usage.day + DAY * offset for offset in count()):
        opens, closes = pace.window(day)
        quota = pace.quota(ramp_day)
        room = ceil((closes - max(opens, now)) / pace.least_gap)
        projected = max(0, min(files, room, room if quota is None else quota - sent))
        yield RampDay(day, quota, sent, projected)
        if not (files := files - projected):
            return
        ramp_day, sent, counts = ramp_day + bool(counts or projected), 0, False
