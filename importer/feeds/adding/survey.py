"""What each of many pasted addresses leads to. Nothing is stored until an offer is taken."""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal

from importer.errors import FeedError, Offer, UnknownFormat
from importer.feeds.adding.addresses import Line, address_key, names_by_address
from importer.http.limits import Limits
from importer.http.pace import LocalPace
from importer.http.secrets import split_url
from importer.reading.engine.discovery import board_at
from importer.reading.platforms import registry
from importer.reading.source import discover

HOSTS_AT_ONCE = 16
# With less time left than this, a request would fail through no fault of the feed.
_LEAST_SECONDS = 1

Verdict = Literal[
    "feed", "board", "job", "page", "unchecked", "unmapped", "failed", "known", "repeated", "mistake"
]
_REASONS = {
    "board": "It is known by its address, so it was not asked.",
    "job": "This is one job. Its whole board is offered.",
    "page": "This is a web page that leads to listings.",
    "unchecked": "There was no time to ask it.",
}


@dataclass
class Finding:
    line: Line
    verdict: Verdict = "unchecked"
    reason: str = _REASONS["unchecked"]
    # What could be added for it, the best first.
    offers: list[Offer] = field(default_factory=list)

    @property
    def is_usable(self) -> bool:
        """Whether it is known to lead to listings."""
        return self.verdict not in ("unchecked", "unmapped", "failed", "mistake")

    def settle(self, verdict: Verdict, reason: str = "", offers: list[Offer] | None = None) -> None:
        self.verdict, self.reason, self.offers = verdict, reason or _REASONS.get(verdict, ""), offers or []


def survey(lines: list[Line], limits: Limits, seconds: float) -> list[Finding]:
    """A platform's address needs no request. The others are asked while time lasts."""
    findings, stored = list(map(Finding, lines)), names_by_address()
    first_line: dict[str, Line] = {}
    for finding in findings:
        line = finding.line
        if line.mistake:
            finding.settle("mistake", line.mistake)
        elif names := stored.get(key := address_key(line.address)):
            finding.settle("known", f"It is read by {', '.join(names)}.")
        elif (first := first_line.setdefault(key, line)) is not line:
            finding.settle("repeated", f"It is the same as line {first.number}.")
        elif board := board_at(line.address):
            finding.settle("board" if registry.for_address(line.address) else "job", offers=[board])
        else:
            finding.settle("unchecked", offers=[Offer(line.address, "as it is")])
    check(findings, limits, seconds)
    return findings


def check(findings: list[Finding], limits: Limits, seconds: float) -> None:
    """Ask the addresses that are still unchecked, one at a time for each host."""
    by_host = defaultdict(list)
    for finding in findings:
        if finding.verdict == "unchecked":
            by_host[split_url(finding.line.address)["host"].lower()].append(finding)
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(HOSTS_AT_ONCE) as pool:
        list(pool.map(lambda of_host: _ask_host(of_host, limits, deadline), by_host.values()))
    _drop_repeated_offers(findings, names_by_address())


def _ask_host(findings: list[Finding], limits: Limits, deadline: float) -> None:
    pace = LocalPace()
    for position, finding in enumerate(findings):
        if (left := deadline - time.monotonic()) < _LEAST_SECONDS:
            return
        pace.longest_sleep = min(LocalPace.longest_sleep, left - _LEAST_SECONDS)
        try:
            offers = discover(finding.line.address, _hurried(limits, left), pace)
        except FeedError as error:
            # A host that needs a rest, or the end of our time, says nothing about the feed.
            if error.retry_after or error.status == 429:
                for waiting in findings[position:]:
                    waiting.reason = "Its host needs a rest before it is asked."
                return
            if time.monotonic() < deadline:
                finding.settle("unmapped" if isinstance(error, UnknownFormat) else "failed", str(error))
        else:
            finding.settle("feed" if offers[0].address == finding.line.address else "page", offers=offers)


def _hurried(limits: Limits, seconds: float) -> Limits:
    return replace(
        limits,
        max_pages=1,
        response_seconds=min(limits.response_seconds, seconds),
        download_seconds=min(limits.download_seconds, seconds),
    )


def _drop_repeated_offers(findings: list[Finding], stored: dict[str, list[str]]) -> None:
    """Several jobs or pages may lead to one board, which is then offered once."""
    own = [each for each in findings if each.verdict not in ("job", "page") and each.offers]
    offered = {address_key(each.offers[0].address): each.line.number for each in own}
    for finding in (each for each in findings if each.verdict in ("job", "page")):
        keys = [address_key(offer.address) for offer in finding.offers]
        if names := stored.get(keys[0]):
            finding.settle("known", f"What it leads to is read by {', '.join(names)}.")
        elif keys[0] in offered:
            finding.settle("repeated", f"It leads to the same listings as line {offered[keys[0]]}.")
        else:
            finding.offers = [o for o, key in zip(finding.offers, keys, strict=True) if key not in stored]
            offered[keys[0]] = finding.line.number
