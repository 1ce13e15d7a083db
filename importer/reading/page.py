"""What every format makes of a document."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from importer.errors import FeedError, UnknownFormat
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.text.joining import joined as joined
from importer.reading.text.joining import listed as listed

# The link of a listing that is the very page that was fetched.
THIS_PAGE = "about:page"


@dataclass
class Evidence:
    """What one page shows about how much of the publisher's list was read.

    A format only reports; `completeness.py` judges. It looks after the last item, so a format that streams
    may fill this in while its listings are read.
    """

    # How many entries the publisher says that the whole list has, over all of its pages.
    total: int | None = None
    # How many entries this page has, counted as `total` counts them. It is needed only where that is not
    # the number of listings: where a format drops drafts, or merges the rows of one job.
    rows: int | None = None
    # A sentence that says why listings may be missing: the document is cut off, the address asks for a
    # part of the list, or the publisher caps it.
    gap: str = ""
    # A sentence that says that the page's address skips the start of the list. That is a gap only on the
    # first page of a read, which a format cannot tell from a later one.
    skips: str = ""


@dataclass(frozen=True)
class Page:
    """One document of a feed, read by its format."""

    document: Document
    format_name: str
    listings: Iterable[RawListing]
    # A snapshot lists everything that is open. A window shows only the latest.
    is_snapshot: bool = False
    next_url: str | None = None
    # The publisher's site, which relative links in a local file resolve against.
    home_url: str = ""
    evidence: Evidence = field(default_factory=Evidence)


def unknown_format(what: str, names: Iterable[str]) -> UnknownFormat:
    return UnknownFormat(f"The feed is in an unknown format ({what}: {listed(names)}); give it a mapping.")


def with_parameter(url: str, name: str, value: object) -> str:
    parts = urlsplit(url)
    others = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != name]
    return parts._replace(query=urlencode([*others, (name, value)], errors="replace")).geturl()


def linked_page(url: str, link: str) -> str | None:
    """The address of the next page, where the document gives it as a link."""
    try:
        return urljoin(url, link) if link else None
    except ValueError:
        raise FeedError("The feed's link to its next page is not a valid address.") from None
