"""Teamtailor's RSS: one employer's open roles, a hundred to a page."""

from collections.abc import Callable, Iterator
from urllib.parse import parse_qs, urlsplit

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined, with_parameter
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children

_PAGE_SIZE = 100


def publishes(root: Element) -> bool:
    return any("teamtailor.com" in namespace for namespace in root.nsmap.values())


def read(document: Document, channel: Fields, adapt_rss: Callable[[Element, Fields], RawListing]) -> Page:
    def listings() -> Iterator[RawListing]:
        for item in stream(document, "item"):
            fields = Fields(item)
            places = map(Fields, children(item, "locations", "location"))
            yield adapt_rss(item, fields)._replace(
                company=channel["title"],
                location=joined(
                    *(joined(place.first("city", "name"), place["country"]) for place in places),
                    separator="; ",
                ),
                remote=fields["remotestatus"],
            )

    return Page(document, "Teamtailor RSS", listings(), True, _next_url(document), channel["link"])


def _next_url(document: Document) -> str | None:
    """The feed gives no total, so a full page is the only sign of another."""
    query = parse_qs(urlsplit(document.url).query)

    def parameter(name: str, default: int) -> int:
        value = query.get(name, [""])[0]
        return int(value) if value.isdecimal() else default

    count = sum(1 for _ in stream(document, "item"))
    if not count or count not in (parameter("per_page", _PAGE_SIZE), _PAGE_SIZE):
        return None
    return with_parameter(document.url, "offset", parameter("offset", 0) + count)
