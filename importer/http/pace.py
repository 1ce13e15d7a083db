"""How often a host may be asked."""

import re
import time
from collections import defaultdict
from typing import NamedTuple, Protocol, Self

# A server counts a request when it arrives, which is a little after it was sent.
_MARGIN = 1.03
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


class Allowance(NamedTuple):
    """At most this many requests in any stretch of this many seconds."""

    requests: int
    seconds: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """From text such as "8/40s" or "300/m". Raises ValueError."""
        found = re.fullmatch(r"([1-9]\d{0,3})/([1-9]\d{0,4})?([smhd])", text.strip().lower())
        if not found:
            raise ValueError(text)
        return cls(int(found[1]), int(found[2] or 1) * _UNITS[found[3]])

    def take(self, recent: list[float], now: float) -> float:
        """Add `now` to the times of the recent requests and return 0, or return the seconds until it fits."""
        window = self.seconds * _MARGIN
        recent[:] = [moment for moment in recent if moment > now - window]
        if len(recent) >= self.requests:
            return recent[-self.requests] + window - now
        recent.append(now)
        return 0


class Pace(Protocol):
    """Counts requests under a name, which is a host's or a platform's."""

    # The longest wait to sit out. For a longer one, the read is postponed.
    longest_sleep: float

    def take(self, name: str, allowance: Allowance | None) -> float:
        """Count one request and return 0, or return the seconds to wait before asking again."""

    def hold(self, name: str, seconds: float) -> None:
        """Allow no request for this long."""

    def sleep(self, seconds: float) -> None: ...


class LocalPace:
    """The pace of a read that knows of no other, such as a preview's."""

    longest_sleep: float = 65

    def __init__(self) -> None:
        self._recent: defaultdict[str, list[float]] = defaultdict(list)

    def take(self, name: str, allowance: Allowance | None) -> float:
        return allowance.take(self._recent[name], time.monotonic()) if allowance else 0

    def hold(self, name: str, seconds: float) -> None:
        """A refusal ends such a read, so there is nothing to hold back."""

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
