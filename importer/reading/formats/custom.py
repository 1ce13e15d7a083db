"""Any XML, JSON or CSV, read as its mapping says."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import starmap

from lxml import etree

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page, joined, linked_page, listed
from importer.reading.syntax.csvstream import column_key, read_rows
from importer.reading.syntax.jsontree import Node, load_json
from importer.reading.syntax.xmlstream import parse_head, stream
from importer.reading.syntax.xmltree import (
    Element,
    inner_markup,
    inner_text,
    likely_item,
    local_name,
    strip_namespaces,
)
from importer.reading.text.description import section


def read(document: Document, mapping: FeedMapping) -> Page:
    next_url = None
    if mapping.format == "json":
        listings, next_url = _read_json(document, mapping)
    elif mapping.format == "xml":
        listings = _read_xml(document, mapping, parse_head(document))
    else:
        listings = _read_csv(document, mapping)
    return Page(document, f"Custom {mapping.format.upper()}", listings, mapping.is_snapshot, next_url)


def _listing(mapping: FeedMapping, evaluate: Callable[[str, str], str], fault: str = "") -> RawListing:
    """`evaluate` takes a field's name and one of its expressions."""
    values = {**mapping.constants, "fault": fault}
    for name, expressions in mapping.fields.items():
        try:
            parts = [evaluate(name, expression) for expression in expressions]
        except (ValueError, TypeError, ArithmeticError, RecursionError, etree.XPathError):
            values["fault"] = f"The mapping's expression for {name} cannot be applied to this item."
            continue
        if name == "description" and len(parts) > 1:
            parts = ["".join(section("", part) for part in parts)]
        values[name] = joined(*parts) or values.get(name, "")
    return RawListing(**values)


def _read_csv(document: Document, mapping: FeedMapping) -> Iterator[RawListing]:
    columns = [column for several in mapping.fields.values() for column in several]

    def adapt(row: dict[str, str], fault: str) -> RawListing:
        return _listing(mapping, lambda _, column: row.get(column_key(column), ""), fault)

    return starmap(adapt, read_rows(document, columns))


def _read_json(document: Document, mapping: FeedMapping) -> tuple[Iterator[RawListing], str | None]:
    import jmespath

    root = Node(load_json(document))
    try:
        items = jmespath.search(mapping.items or "@", root.value)
        link = str(Node(jmespath.search(mapping.next_page, root.value))) if mapping.next_page else ""
    except (ValueError, TypeError, RecursionError):
        items, link = None, ""
    if not isinstance(items, list):
        path, _ = root.likely_item()
        found = f"there is one at {path}" if path else f"the feed has the fields {listed(root.names())}"
        raise FeedError(f'The mapping\'s "items" ({mapping.items or "@"}) does not give a list; {found}.')
    compiled = cache(jmespath.compile)

    def adapt(item: object) -> RawListing:
        return _listing(mapping, lambda _, expression: str(Node(compiled(expression).search(item))))

    return map(adapt, items), linked_page(document.url, link) if items else None


def _read_xml(document: Document, mapping: FeedMapping, head: Element) -> Iterator[RawListing]:
    *wrappers, tag = mapping.items.strip("/").split("/")
    compiled = cache(lambda expression: etree.XPath(expression, smart_strings=False))

    def is_on_path(element: Element) -> bool:
        above = [local_name(ancestor.tag) for ancestor in element.iterancestors()]
        return above[: len(wrappers)] == wrappers[::-1]

    def adapt(element: Element) -> RawListing:
        strip_namespaces(element)
        return _listing(mapping, lambda name, expression: _xpath_text(compiled(expression)(element), name))

    is_empty = True
    for element in stream(document, tag, is_on_path):
        is_empty = False
        yield adapt(element)
    # No match is an empty feed only if the document holds no records under another name.
    if is_empty:
        other = likely_item(head)
        if other is not head and (len(list(head.iter(other.tag))) > 1 or adapt(other).title):
            path = "/".join(local_name(element.tag) for element in [other, *other.iterancestors()][::-1])
            raise FeedError(f'The mapping\'s "items" ({mapping.items}) matches nothing; try /{path}.')


def _xpath_text(result: object, field: str) -> str:
    if isinstance(result, list):
        return joined(
            *(_xpath_text(part, field) for part in result), separator="\n" if field == "description" else ", "
        )
    if isinstance(result, Element):
        return (inner_markup(result) if field == "description" else inner_text(result)).strip()
    return str(Node(result))
