"""Structured data, as JSON-LD or as microdata in a web page. Both are read into JSON-LD's shape."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from lxml import etree

from importer.errors import FeedError
from importer.reading.syntax.jsontree import Node, parse_json
from importer.reading.syntax.xmltree import Element, inner_markup

# The members through which a list or a page holds the things that it is about.
_CONTAINERS = ("@graph", "itemListElement", "item", "mainEntity")
# Old templates wrap a script in a comment or in CDATA, or end it with a semicolon.
_SCRIPT_WRAPPING = re.compile(
    r"\A[^{\[]*(?:\[CDATA\[[^{\[]*)?|(?:(?://|/\*) ?)?(?:\]\]>|-->)[\s*/]*\Z|;\s*\Z"
)
# A thing is copied into everything that refers to it, so it must be small, and there must be few.
_LARGEST_REFERENCED = 20_000
_MOST_REFERENCED = 10_000
_MOST_SCRIPT_BYTES = 10_000_000
# extruct's time grows with the square of the properties, and it copies the text of nested ones.
_MOST_PROPERTIES = 2000
_MOST_NESTED_PROPERTIES = 8


class Graph:
    """The things in a JSON-LD value, which may refer to each other by "@id"."""

    def __init__(self, root: Node) -> None:
        self._root = root

    def of_type(self, name: str) -> Iterator[Node]:
        return _of_type(self._root, name, depth=5)

    def resolve(self, node: Node) -> Node:
        """The thing that a reference stands for. Anything else is returned as it is."""
        if isinstance(node.value, str):
            # A plain text can be a reference too, but far more often it is a name.
            is_reference = node.value.startswith(("#", "_:")) or "/#" in node.value
            return self._by_id.get(node.value, node) if is_reference else node
        return self._by_id.get(node.text("@id"), node) if _is_reference(node) else node

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        things = (thing for thing in _things(self._root, depth=6) if not _is_reference(thing))
        named = ((name, thing) for thing in things if (name := thing.text("@id")))
        small = (pair for pair in named if "JobPosting" not in pair[1].text("@type") and _is_small(pair[1]))
        return dict(reversed(list(islice(small, _MOST_REFERENCED))))


def json_ld(page: Element, wanted: str) -> Node:
    """The values of the page's JSON-LD scripts. One that is damaged matters only if it has the wanted type."""
    scripts = [s.text or "" for s in page.iter("script") if "ld+json" in s.get("type", "").lower()]
    if not any(wanted in text for text in scripts):
        return Node([])
    if sum(map(len, scripts)) > _MOST_SCRIPT_BYTES:
        raise FeedError("The page's JSON-LD is larger than the limit of 10 MB.")
    values: list[object] = []
    for text in scripts:
        try:
            values += (node.value for node in Node(parse_json(_SCRIPT_WRAPPING.sub("", text))))
        except FeedError as error:
            if wanted in text and "limit" in str(error):
                raise
            if wanted in text:
                raise FeedError(
                    f"The page's {wanted} is damaged or cut short: it is not valid JSON."
                ) from None
    return Node(values)


def microdata(page: Element, wanted: str) -> Node:
    """The page's microdata items, if any of them has the wanted type."""
    if not page.xpath("//@itemtype[contains(., $wanted)][1]", wanted=wanted):
        return Node([])
    _check_microdata(page)
    # extruct takes a third of a second to load, and most pages have JSON-LD.
    from extruct.w3cmicrodata import MicrodataExtractor

    class Extractor(MicrodataExtractor):
        def _extract_textContent(self, node: Element) -> str:
            # extruct would flatten a description to text, and lose its lists and headings.
            return inner_markup(node)

    try:
        return Node(_as_json_ld(Extractor().extract_items(page, base_url="")))
    except (ValueError, RecursionError):
        raise FeedError(
            "The page's microdata has a damaged link, or items that contain each other."
        ) from None


def _check_microdata(page: Element) -> None:
    marked = [
        element for element in page.iter(etree.Element) if {"itemprop", "itemscope"} & set(element.keys())
    ]
    # Each name in itemprop or itemref makes one more copy of a value.
    uses = sum(
        len(e.get("itemprop", "").split()) + 100 * len(e.get("itemref", "").split()) or 1 for e in marked
    )
    if uses > _MOST_PROPERTIES:
        raise FeedError(f"The page's microdata has more than the limit of {_MOST_PROPERTIES:,} properties.")
    is_marked = set(marked).__contains__
    if any(sum(map(is_marked, element.iterancestors())) > _MOST_NESTED_PROPERTIES for element in marked):
        raise FeedError(
            f"The page's microdata is nested deeper than the limit of {_MOST_NESTED_PROPERTIES} levels."
        )


def _as_json_ld(value: Any) -> object:
    if isinstance(value, list):
        return list(map(_as_json_ld, value))
    if not isinstance(value, dict):
        return value
    if "properties" not in value:
        return value.get("value")
    return {"@type": value.get("type")} | {
        name: _as_json_ld(each) for name, each in value["properties"].items()
    }


def _of_type(nodes: Node, name: str, depth: int) -> Iterator[Node]:
    for node in nodes:
        if name in node.text("@type"):
            yield node
        elif depth:
            for container in filter(node.__contains__, _CONTAINERS):
                yield from _of_type(node[container], name, depth - 1)


def _things(nodes: Node, depth: int) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node.value, dict):
            yield node
            for member in node.value.values() if depth else ():
                if isinstance(member, dict | list):
                    yield from _things(Node(member), depth - 1)


def _is_reference(node: Node) -> bool:
    return (
        "@id" in node and isinstance(node.value, dict) and node.value.keys() <= {"@id", "@type", "@context"}
    )


def _is_small(thing: Node) -> bool:
    try:
        return len(repr(thing.value)) <= _LARGEST_REFERENCED
    except RecursionError:
        return False
