"""The items of an XML document, in which a path is XPath without namespaces."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.records import Records
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmlstream import parse_head, stream
from importer.reading.syntax.xmltree import (
    Element,
    inner_markup,
    inner_text,
    likely_item,
    local_name,
    strip_namespaces,
)
from importer.reading.text.joining import joined

_NAME = re.compile(r"[^\W\d][\w.-]{0,99}")
_HTML_TAGS = {"p", "br", "div", "ul", "ol", "h1", "h2", "h3", "span", "strong"}
_DEEPEST_PATH = 5


class XmlRecords(Records[Element]):
    def __init__(self, document: Document, mapping: FeedMapping) -> None:
        super().__init__(document, mapping)
        self._head = parse_head(document)
        self._compiled = cache(lambda path: etree.XPath(path, smart_strings=False))

    def __iter__(self) -> Iterator[tuple[Element, str]]:
        *wrappers, tag = self.mapping.items.strip("/").split("/")

        def is_on_path(element: Element) -> bool:
            above = [local_name(ancestor.tag) for ancestor in element.iterancestors()]
            return above[: len(wrappers)] == wrappers[::-1]

        is_empty = True
        for element in stream(self.document, tag, is_on_path):
            is_empty = False
            strip_namespaces(element)
            yield element, ""
        if is_empty:
            self._check_for_other_records()

    def text(self, record: Element, path: str, field: str) -> str:
        try:
            return _as_text(self._compiled(path)(record), is_html=field == "description")
        except etree.XPathError as error:
            raise ValueError(path) from error

    def paths(self, record: Element) -> Iterator[str]:
        yield from _paths(record, "", _DEEPEST_PATH)
        if (parent := record.getparent()) is not None and parent.getparent() is not None:
            yield from _attribute_paths(parent, "../")

    def _check_for_other_records(self) -> None:
        """No match means an empty feed only if the document holds no records under another name."""
        other = likely_item(self._head)
        if other is self._head:
            return
        path = absolute_path(other)
        is_repeated = len(list(self._head.iter(other.tag))) > 1
        strip_namespaces(other)
        titles = self.mapping.fields.get("title", [])
        if is_repeated or any(self.text(other, title, "title") for title in titles):
            raise FeedError(f'The mapping\'s "items" ({self.mapping.items}) matches nothing; try {path}.')


def absolute_path(element: Element) -> str:
    return "".join(f"/{local_name(step.tag)}" for step in [element, *element.iterancestors()][::-1])


def _as_text(result: object, is_html: bool) -> str:
    if isinstance(result, list):
        return joined(*(_as_text(part, is_html) for part in result), separator="\n" if is_html else ", ")
    if isinstance(result, Element):
        return (inner_markup(result) if is_html else inner_text(result)).strip()
    return str(Node(result))


def _paths(element: Element, prefix: str, depth: int) -> Iterator[str]:
    yield from _attribute_paths(element, prefix)
    for child in element:
        if not _NAME.fullmatch(child.tag):
            continue
        is_markup = any(part.tag in _HTML_TAGS or (part.tail or "").strip() for part in child)
        if len(child) and depth and not is_markup and not (child.text or "").strip():
            yield from _paths(child, f"{prefix}{child.tag}/", depth - 1)
        else:
            yield prefix + child.tag
            yield from _attribute_paths(child, f"{prefix}{child.tag}/")


def _attribute_paths(element: Element, prefix: str) -> Iterator[str]:
    for name in map(str, element.attrib):
        if _NAME.fullmatch(name):
            yield f"{prefix}@{name}"
        elif _NAME.fullmatch(local_name(name)):
            yield f"{prefix}@*[local-name()='{local_name(name)}']"
