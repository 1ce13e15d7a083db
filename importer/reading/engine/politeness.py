"""When a request may be sent: the rate of its host or platform, and the waits that servers ask for."""

import ipaddress
from urllib.parse import urlsplit

from importer.errors import FeedError, Postponed
from importer.http.limits import Limits
from importer.http.pace import Allowance, Pace
from importer.reading.engine.memory import Memory
from importer.reading.platforms.declaration import Platform

# A 429 that names no wait gets this one, doubled for each in a row.
_FIRST_HOLD_SECONDS = 5
# Past either of these, a refusal is a failure, so that it shows in the feed's health.
_MOST_REFUSALS = 3
_LONGEST_POSTPONEMENT_SECONDS = 3600


class Politeness:
    def __init__(self, limits: Limits, platform: Platform | None, pace: Pace, memory: Memory) -> None:
        self._rates = limits.host_rates
        self.platform = platform
        self._pace = pace
        self._memory = memory

    def wait_for_turn(self, url: str, crawl_delay: float | None = None) -> None:
        """Returns when the request may be sent, or raises Postponed."""
        for name, allowance in self._allowances(url, crawl_delay):
            while (seconds := self._pace.take(name, allowance)) > 0:
                if seconds > self._pace.longest_sleep:
                    raise Postponed(f"Waiting for a turn at {host_of(url)}", seconds)
                self._pace.sleep(seconds)

    def heed(self, url: str, error: FeedError) -> None:
        """If the error asks us to slow down, hold the whole host. Raises Postponed if the read can wait."""
        if isinstance(error, Postponed) or not (error.status == 429 or error.retry_after):
            return
        refusals = self._memory.refusals()
        seconds = error.retry_after or _FIRST_HOLD_SECONDS * 2 ** ((refusals or 1) - 1)
        for name, _ in self._allowances(url, None):
            self._pace.hold(name, seconds)
        if refusals and refusals <= _MOST_REFUSALS and seconds <= _LONGEST_POSTPONEMENT_SECONDS:
            raise Postponed(
                f"{host_of(url)} answered HTTP {error.status}, and needs a rest", seconds
            ) from None

    def _allowances(self, url: str, crawl_delay: float | None) -> list[tuple[str, Allowance | None]]:
        """The names that a request counts under. A setting beats the platform's own rate."""
        host, platform = host_of(url), self.platform
        hostname = urlsplit(url).hostname or ""
        labels = hostname.split(".")
        names = [
            host,
            *(".".join(labels[start:]) for start in range(len(labels))),
            platform and platform.name,
        ]
        allowance = next((self._rates[name] for name in names if name and name in self._rates), None)
        if not allowance and platform and platform.rate:
            allowance = Allowance(platform.rate.requests, platform.rate.seconds)
        if not allowance and not _is_this_machine(hostname):
            allowance = self._rates.get("*")
        found = [(host, allowance)]
        if platform and platform.rate and platform.rate.shared:
            found = [(host, None), (f"platform {platform.name}", allowance)]
        return [(f"pages of {host}", Allowance(1, crawl_delay)), *found] if crawl_delay else found


def host_of(url: str) -> str:
    """With its port, since another port is another server."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def _is_this_machine(hostname: str) -> bool:
    try:
        return ipaddress.ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"
