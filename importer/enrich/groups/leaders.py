"""Chooses the listing that leads a group."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from importer.feeds.models import Feed
from importer.normalise.sameness.companies import company_key
from importer.normalise.sameness.postings import BOARDS, platform_of
from importer.reading.platforms import registry
from importer.reading.platforms.addresses import origin
from importer.reading.platforms.declaration import Kind

_LONGEST_SNIPPET = 1_000  # In bytes.
_EMPLOYER, _UNKNOWN, _AGGREGATOR = range(3)


@dataclass
class Contender:
    """The columns of a listing that decide its group, and its place there."""

    id: str
    source: str
    sources: list[str]
    source_id: str
    link: str | None
    company_key: str | None
    posting: str | None
    posted_date: datetime | None
    text_size: int

    @property
    def tie_break(self) -> tuple[str, ...]:
        return min(self.sources), self.link or "", self.source_id


def in_order(group: Iterable[Contender], feeds: Mapping[str, Feed]) -> list[Contender]:
    """The leader first."""
    return sorted(
        group, key=lambda listing: _rank(listing, [feeds[name] for name in listing.sources if name in feeds])
    )


def _rank(listing: Contender, feeds: list[Feed]) -> tuple[Any, ...]:
    on_hiring_system = bool(listing.posting) and platform_of(listing.posting or "") not in BOARDS
    return (
        -max((feed.priority or 0 for feed in feeds), default=0),
        min((_standing(feed, listing.company_key) for feed in feeds), default=_UNKNOWN),
        not (_is_site_of(listing.link, listing.company_key) or on_hiring_system),
        listing.text_size <= _LONGEST_SNIPPET,
        listing.posted_date.timestamp() if listing.posted_date else float("inf"),
        listing.tie_break,
    )


def _standing(feed: Feed, company: str | None) -> int:
    kind = _kind_of_platform(feed.platform, feed.format_name, feed.url)
    if kind in (Kind.BOARD, Kind.SEARCH):
        return _AGGREGATOR
    is_own = bool(company) and (
        company_key(feed.default_company) == company or _is_site_of(feed.url, company)
    )
    return _EMPLOYER if kind is Kind.EMPLOYER or is_own else _UNKNOWN


def _is_site_of(address: str | None, company: str | None) -> bool:
    return company in origin(address or "").partition("//")[2].lower().replace("-", "").split(".")[:-1]


@lru_cache(maxsize=1_000)
def _kind_of_platform(name: str, format_name: str, url: str) -> Kind | None:
    known = (each for each in registry.platforms() if name == each.name or format_name == each.format_name)
    platform = next(known, None) or registry.for_address(url)
    return platform.kind if platform else None
