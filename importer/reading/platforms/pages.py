"""Reading the web pages of platforms that have no API."""

import json
import re
from typing import Any

from importer.errors import FeedError
from importer.http.limits import MB
from importer.reading.formats import jobposting
from importer.reading.item import RawListing
from importer.reading.platforms.exchange import Answer
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmltree import Element

# Parsed JSON can take thirty times the memory of its text.
_LONGEST_JSON = 10 * MB


def with_class(root: Element, *names: str) -> list[Element]:
    """The elements at or below this one that have one of these classes."""
    return [node for node in root.iter("*") if any(name in names for name in node.get("class", "").split())]


def words(*elements: Element | None) -> str:
    """The text of the first of these elements, on one line."""
    first: Any = next((element for element in elements if element is not None), None)
    return "" if first is None else " ".join(" ".join(first.itertext()).split()).replace(" ,", ",")


def scripts(root: Element) -> str:
    return "\n".join(script.text or "" for script in root.iter("script"))


def json_after(root: Element, pattern: str) -> Node:
    """The JSON value that follows this pattern in a page's scripts. It is empty if there is none."""
    text = scripts(root)
    found = re.search(rf"{pattern}\s*(?=[{{\[])", text)
    return embedded_json(text, found.end()) if found else Node(None)


def embedded_json(text: str, start: int = 0) -> Node:
    """The value that starts here, whatever follows it. It is empty if it is damaged."""
    if len(text) - start > _LONGEST_JSON:
        raise FeedError(f"The page's scripts are larger than the limit of {_LONGEST_JSON // MB} MB.")
    try:
        return Node(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
    except (ValueError, RecursionError):
        return Node(None)


def counts(text: str) -> list[int]:
    """The numbers in a label such as "1-25 of 1,633", however its language groups the thousands."""
    found = re.findall(r"\d{1,3}(?:[,.'’\s]\d{3}){1,2}(?!\d)|\d{1,9}", text)
    return [int(re.sub(r"\D", "", digits)) for digits in found]


def job_posting(answer: Answer) -> RawListing | None:
    """What the page of one job says of it in schema.org's terms."""
    return next(iter(jobposting.in_page(answer.html)), None)
