"""Reading values from an XML element. Names are matched without their namespace, which varies by site."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_BODIES = {"description", "encoded", "content", "summary", "value"}
_LISTS = {"category", "job_category", "job_type", "location", "locationrestriction", "subject"}
# These have a title, a description and a category of their own, which describe a picture or a podcast.
_MEDIA = ("{http://search.yahoo.com/mrss", "media:", "{http://www.itunes.com/")


class Fields(dict[str, str]):
    """The text of an element's children, by lower-case name. A missing child reads as ""."""

    def __init__(self, element: Iterable[Element]) -> None:
        for child in element:
            name = _field_name(child.tag)
            if not len(child):
                text = child.text
            else:
                text = inner_markup(child) if name in _BODIES else inner_text(child)
            if text and (text := text.strip()):
                if name not in self:
                    self[name] = text
                elif name in _LISTS:
                    self[name] += ", " + text

    def __missing__(self, name: str) -> str:
        return ""

    def first(self, *names: str) -> str:
        for name in names:
            if name in self:
                return self[name]
        return ""


def local_name(tag: str) -> str:
    # Not QName, which raises on an undeclared prefix.
    return tag.rpartition("}")[2].rpartition(":")[2]


@lru_cache(maxsize=1024)
def _field_name(tag: str) -> str:
    return "" if tag.startswith(_MEDIA) else local_name(tag).lower()


def children(element: Element, *path: str) -> Iterator[Element]:
    """The elements at a path of lower-case names."""
    for child in element:
        if _field_name(child.tag) == path[0]:
            yield from children(child, *path[1:]) if path[1:] else [child]


def inner_text(element: Element) -> str:
    """An element's words. One that holds only other elements, such as an address, becomes a list."""
    if any(text and text.strip() for text in (element.text, *(child.tail for child in element))):
        return etree.tostring(element, encoding="unicode", method="text", with_tail=False).strip()
    return ", ".join(filter(None, map(inner_text, element)))


def inner_markup(element: Element) -> str:
    """The content of an element whose HTML is written as XML, not as text."""
    if not len(element):
        return element.text or ""
    strip_namespaces(element)
    inside = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return html.escape(element.text or "", quote=False) + "".join(inside)


def strip_namespaces(element: Element) -> None:
    for node in element.iter():
        if (name := local_name(node.tag)) != node.tag and name[:1].isalpha():
            node.tag = name
    etree.cleanup_namespaces(element)


def likely_item(root: Element) -> Element:
    """The element that looks most like a record: the kind that has the most fields in all."""
    records = [element for element in root.iter() if len(element) or element.attrib] or [root]
    fields: Counter[str] = Counter()
    for element in records:
        fields[element.tag] += len({child.tag for child in element}) + len(element.attrib)
    return max(records, key=lambda element: fields[element.tag])
