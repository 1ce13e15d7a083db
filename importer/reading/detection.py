"""Telling a document's format from its content, and handing it to that format's module."""

import re

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.formats import atom, custom, indeed, jobposting, jsonfeed, rss
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page, unknown_format
from importer.reading.platforms.employers import (
    ashby,
    greenhouse,
    lever,
    personio,
    recruitee,
    smartrecruiters,
    workable,
)
from importer.reading.platforms.services import himalayas, jobicy, remoteok, remotive
from importer.reading.syntax.jsontree import open_json
from importer.reading.syntax.xmlstream import parse_head
from importer.reading.syntax.xmltree import likely_item, local_name

_XML_READERS = (rss.read, atom.read, indeed.read, personio.read)
# An empty list of items fits several of these, so the most particular come first.
_JSON_READERS = (
    jsonfeed.read,
    jobicy.FORMAT.read,
    remoteok.read,
    remotive.FORMAT.read,
    himalayas.FORMAT.read,
    ashby.FORMAT.read,
    workable.read,
    greenhouse.FORMAT.read,
    lever.FORMAT.read,
    recruitee.FORMAT.read,
    smartrecruiters.FORMAT.read,
    jobposting.read_json,
)
_HTML = re.compile(
    r"(?>\s+|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title|script|div|p|h1|br|center)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = {"PK\x03\x04": "a zip archive or a workbook", "%PDF": "a PDF file"}


def read_page(document: Document, mapping: FeedMapping | None) -> Page:
    document.chosen_encoding = mapping.encoding if mapping else None
    start = document.head.lstrip("\ufeff\0 \t\r\n")
    if not start:
        raise FeedError("The feed is empty: it has no content at all.", retryable=bool(document.url))
    for signature, kind in _BINARY.items():
        if start.startswith(signature):
            raise FeedError(f"The feed is {kind}, not XML, JSON or CSV.")
    if _HTML.match(start):
        return jobposting.read_html(document, expected=mapping.format if mapping else None)
    if mapping:
        return custom.read(document, mapping)
    if start.startswith("<"):
        return _read_xml(document)
    if start.startswith(("{", "[")):
        return _read_json(document)
    first_line = re.split(r"[,;\t|]", start.splitlines()[0])
    raise unknown_format("text or CSV that starts with", (name.strip('" ') for name in first_line))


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
