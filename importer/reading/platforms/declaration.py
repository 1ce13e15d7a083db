"""What a platform declares: data and small pure functions. The engine makes the requests."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.syntax.jsontree import Node


class Entry(NamedTuple):
    """One job of a list, and the request for what the list leaves out."""

    # It holds nothing that changes while the job does not, such as "Posted 3 days ago", so a change in it
    # is a reason to ask for the detail again.
    listing: RawListing
    detail: Request | None = None


@dataclass(frozen=True)
class ListPage:
    """One answer of a list. A step that only fetches a token has no entries, and a next request."""

    entries: Iterable[Entry] = ()
    next_request: Request | None = None
    evidence: Evidence = field(default_factory=Evidence)
    # The publisher's site, which relative links in a saved file resolve against.
    home_url: str = ""


class Rate(NamedTuple):
    requests: int
    seconds: float
    # Whether all of the platform's hosts draw on one allowance, rather than each on its own.
    shared: bool = False


class Kind(StrEnum):
    EMPLOYER = "employer"
    SEARCH = "search service"
    BOARD = "job board"
    SITE = "any site"


class Checked(StrEnum):
    """The best evidence that a declaration was checked against. None was tried live."""

    REAL = "real captures"
    EDITED = "edited captures"
    MADE_UP = "made-up captures"


@dataclass(frozen=True, kw_only=True)
class Platform:
    # What `--platform` takes.
    name: str
    title: str
    # An address to paste, as the docs show it.
    example: str
    checked: Checked
    kind: Kind = Kind.EMPLOYER
    # Patterns for a board's addresses, without the scheme, each with a template for the feed's address.
    # An empty template keeps the address as it was typed.
    addresses: Mapping[str, str] = field(default_factory=dict)
    # The same for the pages of single jobs, each with a template for an address of the job's board.
    job_addresses: Mapping[str, str] = field(default_factory=dict)
    # From the feed's address, on any host. Raises FeedError if the address lacks a part that it needs.
    first_request: Callable[[str], Request] = Request
    # None if the answer is not one of this platform's lists, which is also how a saved file is recognised.
    read_list: Callable[[Answer], ListPage | None]
    # Whether JSON that lists no job is this platform's, where neither the user nor the address says so.
    recognises_empty: Callable[[Node], bool] = lambda root: False
    # What one job's own answer says, or None if the answer is no such thing. `with_detail` joins the two.
    read_detail: Callable[[Answer], RawListing | None] | None = None
    # A snapshot lists all open jobs, so one that is missing has closed. Otherwise it is a window.
    is_snapshot: bool = True
    # None where the platform neither states a limit nor is known to have one.
    rate: Rate | None = None
    # How often the publisher allows a feed on one of these domains to be read, whatever its format.
    interval: timedelta = timedelta(hours=1)
    domains: tuple[str, ...] = ()
    # What to tell the user when a request is answered with this status.
    advice: Mapping[int, str] = field(default_factory=dict)
    # What the user must supply or should know, in a sentence.
    remark: str = ""
    # The name that imports show, where it is not the title.
    shown_as: str = ""

    @property
    def format_name(self) -> str:
        return self.shown_as or self.title

    def match(self, address: str) -> str | None:
        """The address to store for the feed, if this is one of the platform's boards."""
        return _rewritten(address, self.addresses)

    def board_of(self, address: str) -> str | None:
        """The address to store for the feed, if this is the page of one of the platform's jobs."""
        board = _rewritten(address, self.job_addresses)
        return board and self.match(board)


def with_detail(listing: RawListing, detail: RawListing) -> RawListing:
    """The detail's fields over the list's. The id stays the list's, so a failed detail changes no identity."""
    stated = {name: value for name, value in detail._asdict().items() if value and name != "id"}
    return listing._replace(**stated | {"link": listing.link or detail.link})


def _rewritten(address: str, templates: Mapping[str, str]) -> str | None:
    address = address.strip()
    for pattern, template in templates.items():
        if found := re.fullmatch(
            rf"(?P<scheme>https?://)?(?:{pattern})/?(?:[?#].*)?", address, re.IGNORECASE
        ):
            return (
                template.format_map(found.groupdict("")) or ("" if found["scheme"] else "https://") + address
            )
    return None
