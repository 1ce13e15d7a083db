"""Telling a document's format from its content, and handing it to that format's module."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.formats import atom, custom, indeed, jobposting, jsonfeed, own, rss, spreadsheet
from importer.reading.item import RawListing
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page, unknown_format
from importer.reading.platforms import recognition
from importer.reading.syntax.htmltree import parse_html
from importer.reading.syntax.jsontree import open_json
from importer.reading.syntax.xmlstream import parse_head
from importer.reading.syntax.xmltree import likely_item, local_name

# A platform's feed may be RSS or Atom too, so platforms come before those.
_XML_READERS = (own.read_xml, recognition.read_xml, rss.read, atom.read, indeed.read)
_JSON_READERS = (own.read_json, jsonfeed.read, recognition.read_json, jobposting.read_json)
_HTML = re.compile(
    r"(?>\s+|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title|script|div|p|h1|br|center)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = {"PK\x03\x04": "a zip archive or a workbook", "%PDF": "a PDF file"}
# Each item costs time however little it holds, and a few megabytes can hold millions of empty ones.
_MOST_EMPTY_ITEMS = 10_000


class Syntax(Enum):
    XML = "xml"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def read_page(document: Document, mapping: FeedMapping | None) -> Page:
    """Raises FeedError if the format is unknown, or is not the one that the mapping describes."""
    document.chosen_encoding = mapping.encoding if mapping else None
    syntax = syntax_of(document)
    if syntax is Syntax.HTML:
        page = jobposting.read_html(document, expected=mapping.format) if mapping else _read_html(document)
    elif mapping and mapping.fields:
        page = custom.read(document, mapping)
    elif mapping or syntax is Syntax.CSV:
        page = _read_csv(document, mapping)
    else:
        page = _read_xml(document) if syntax is Syntax.XML else _read_json(document)
    return replace(page, listings=with_few_empty_items(page.listings))


def syntax_of(document: Document) -> Syntax:
    """Any text that is nothing else is taken as CSV. Raises FeedError for an empty or a binary file."""
    start = document.head.lstrip("\ufeff\0 \t\r\n")
    if not start:
        raise FeedError("The feed is empty: it has no content at all.", retryable=bool(document.url))
    for signature, kind in _BINARY.items():
        if start.startswith(signature):
            raise FeedError(f"The feed is {kind}, not XML, JSON or CSV.")
    if start.startswith("<"):
        return Syntax.HTML if _HTML.match(start) else Syntax.XML
    return Syntax.JSON if start.startswith(("{", "[")) else Syntax.CSV


def with_few_empty_items(listings: Iterable[RawListing]) -> Iterator[RawListing]:
    empty = 0
    for raw in listings:
        empty += not (raw.id or raw.link or raw.title)
        if empty > _MOST_EMPTY_ITEMS:
            raise FeedError(
                f"The feed has more than the limit of {_MOST_EMPTY_ITEMS:,} items with no id, link or title."
            )
        yield raw


def _read_csv(document: Document, settings: FeedMapping | None) -> Page:
    header = spreadsheet.likely_header(document)
    if page := own.read_csv(document, header) or spreadsheet.read(document, settings):
        return page
    raise unknown_format("text or CSV that starts with", (name.strip() for name in header.names))


def _read_html(document: Document) -> Page:
    root = parse_html(document.text())
    return recognition.read_html(document, root) or jobposting.read_parsed(document, root)


def _read_xml(document: Document) -> Page:
    root = parse_head(document)
    for read in _XML_READERS:
        if page := read(document, root):
            return page
    item = likely_item(root)
    names = [*(f"@{local_name(str(name))}" for name in item.attrib), *(local_name(c.tag) for c in item)]
    raise unknown_format(f"XML whose <{local_name(item.tag)}> has the fields", names)


def _read_json(document: Document) -> Page:
    root = open_json(document)
    for read in _JSON_READERS:
        if page := read(document, root):
            return page
    path, item = root.likely_item()
    raise unknown_format(
        f"JSON with items at {path} that have the fields" if path else "JSON with the fields", item.names()
    )
