"""Reading values from an XML element. Names are matched without their namespace, which varies by site."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_HTML_FIELDS = {"description", "encoded", "content", "summary", "value", "body"}
_REPEATED_FIELDS = {
    "category",
    "job_category",
    "job_type",
    "location",
    "locationrestriction",
    "subject",
    "tag",
}
# No more of a repeated field is ever stored, and joining without a bound would take quadratic time.
_LONGEST_LIST = 40_000
# These have a title, a description and a category of their own, which describe a picture or a podcast.
_MEDIA = ("{http://search.yahoo.com/mrss", "media:", "{http://www.itunes.com/")
# Both of these give an item's whole text, so xhtml:body is read as content:encoded.
_XHTML_BODY = ("{http://www.w3.org/1999/xhtml}body", "xhtml:body")


class Fields(dict[str, str]):
    """The text of an element's children, by lower-case name. A missing child reads as "".

    Where two children have one name, the one in the element's own namespace wins, and then the first.
    """

    __slots__ = ("foreign",)

    def __init__(self, element: Iterable[Element]) -> None:
        # The names whose text came from another namespace than the element's own.
        self.foreign: set[str] = set()
        own = _split(getattr(element, "tag", ""))[0]
        for child in element:
            namespace, name = _split(child.tag)
            if not len(child):
                text = child.text
            else:
                text = inner_markup(child) if name in _HTML_FIELDS else inner_text(child)
            if not text or not (text := text.strip()):
                continue
            if name not in self:
                self[name] = text
                if namespace != own:
                    self.foreign.add(name)
            elif name in _REPEATED_FIELDS:
                if len(self[name]) < _LONGEST_LIST:
                    self[name] += ", " + text
            elif namespace == own and name in self.foreign:
                self[name] = text
                self.foreign.remove(name)

    def __missing__(self, name: str) -> str:
        return ""

    def first(self, *names: str) -> str:
        for name in names:
            if name in self:
                return self[name]
        return ""

    def first_own(self, *names: str) -> str:
        """Like `first`, but the element's own namespace goes before any other."""
        return self.first(*sorted(names, key=self.foreign.__contains__))


def local_name(tag: str) -> str:
    # lxml's QName would raise on an undeclared prefix.
    return tag.rpartition("}")[2].rpartition(":")[2]


@lru_cache(maxsize=1024)
def _split(tag: str) -> tuple[str, str]:
    """A tag's namespace or prefix, and the name of the field that it gives."""
    name = local_name(tag)
    namespace = tag.removesuffix(name)
    if tag.startswith(_MEDIA):
        return namespace, ""
    return namespace, "encoded" if tag in _XHTML_BODY else name.lower()


def children(element: Element, *path: str) -> Iterator[Element]:
    """The elements at a path of lower-case names."""
    for child in element:
        if _split(child.tag)[1] == path[0]:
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
