"""Parsing a web page, within bounds on what it may cost."""

from collections.abc import Mapping

from lxml import etree

from importer.errors import FeedError
from importer.reading.syntax.xmltree import Element

_MOST_PARTS = 500_000
# libxml2 takes time with the square of one element's attributes when it builds a tree.
_MOST_ATTRIBUTES = 1000


def parse_html(text: str) -> Element:
    """The page's root. Raises FeedError for a page that is past a limit."""
    # The added tag gives an empty page a root.
    data = f"{text}<p>".encode("utf-8", "ignore")
    etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_Census()))  # type: ignore[arg-type]
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser)
    return etree.Element("html") if root is None else root


class _Census:
    """A target for lxml's parser that builds no tree, and only checks that one would be affordable."""

    def __init__(self) -> None:
        self._parts = self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._parts += 1 + len(attributes)
        self._depth += 1
        if len(attributes) > _MOST_ATTRIBUTES:
            raise FeedError(f"A tag of the page has more than the limit of {_MOST_ATTRIBUTES:,} attributes.")
        if self._parts > _MOST_PARTS:
            raise FeedError(f"The page has more than the limit of {_MOST_PARTS:,} tags and attributes.")
        if self._depth > 256:
            raise FeedError("The page is nested deeper than the limit of 256 levels.")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass
