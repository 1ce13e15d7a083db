"""Streaming the items of an XML document in flat memory, with no entity expanded and no network."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from lxml import etree

from importer.errors import FeedError, cut_short
from importer.reading.document import Document
from importer.reading.syntax.stretch import TOO_LONG, Stretch
from importer.reading.syntax.xmlbodies import Bodies
from importer.reading.syntax.xmlrepair import repair
from importer.reading.syntax.xmltree import Element, Fields

_CDATA = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL)
# On this many levels from the root, what comes before the first item is kept, so that a mapping can read it.
_LEVELS_WITH_HEADINGS = 8


def parse_head(document: Document) -> Element:
    """The root, with as much below it as the document's first chunk holds."""
    parser = _parser(None, "start")
    parser.feed(b"".join(repair([document.head.encode("utf-8", "ignore")])))
    for root in _events(parser):
        return root
    _check(parser)
    raise cut_short("its XML ends before the first element")


def records(document: Document, tag: str) -> Iterator[tuple[Element, Fields]]:
    """Each item with its fields. It is faster than `stream`, but only the fields hold the descriptions."""
    bodies = Bodies()
    for element in stream(document, tag, prepare=bodies.set_aside):
        yield element, bodies.restore(Fields(element))


def stream(
    document: Document,
    tag: str,
    accept: Callable[[Element], bool] | None = None,
    prepare: Callable[[bytes], bytes] = bytes,
) -> Iterator[Element]:
    """Each outermost element of this name, in any namespace. It lasts until the next one is asked for."""
    pattern = f"{{*}}{tag}"
    stretch = Stretch("tags")
    previous: Element | None = None
    parent: Element | None = None
    is_wanted = False
    for elements in _parse(_parser(pattern, "end"), document, prepare, stretch):
        for element in elements:
            if previous is None or element.getparent() is not parent:
                if next(element.iterancestors(pattern), None) is not None:
                    continue
                parent = element.getparent()
                is_wanted = not accept or accept(element)
                if previous is not None:
                    _free_wrappers(previous, element)
            elif parent is not None:
                _free_between(parent, previous, element)
            stretch.end()
            previous = element
            if is_wanted:
                yield element


def _parser(tag: str | None, event: Literal["start", "end"]) -> etree.XMLPullParser:
    # Recovery is on only because strict parsing refuses undeclared prefixes. Real damage is still fatal.
    # Never add collect_ids=False: it makes libxml2 load a DTD from a local file, whatever else is set.
    return etree.XMLPullParser(
        events=(event,),
        tag=tag,
        encoding="utf-8",
        recover=True,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )


def _parse(
    parser: etree.XMLPullParser, document: Document, prepare: Callable[[bytes], bytes], stretch: Stretch
) -> Iterator[list[Element]]:
    """The elements that each chunk of the document completes."""

    def chunks() -> Iterator[bytes]:
        for chunk in document.utf8_chunks():
            stretch.add(len(chunk))
            yield prepare(chunk)

    for data in repair(chunks()):
        parser.feed(data)
        _check(parser)
        yield _events(parser)
        # Nearly every chunk has an item, which has ended the stretch, so its tags need no counting.
        if stretch.size:
            stretch.add(parts=_CDATA.sub(b"", data).count(b"<"))
    parser.close()
    if parser.feed_error_log.filter_from_fatals():
        raise cut_short("its XML ends before the closing tag")
    yield _events(parser)


def _events(parser: etree.XMLPullParser) -> list[Element]:
    return [element for _, element in parser.read_events() if isinstance(element, Element)]


def _check(parser: etree.XMLPullParser) -> None:
    for entry in parser.feed_error_log.filter_from_fatals():
        if entry.type_name != "ERR_RESOURCE_LIMIT":
            raise FeedError(f"The feed's XML is damaged at line {entry.line}: {entry.message.strip()[:200]}.")
        if "depth" in entry.message:
            raise FeedError("The feed's XML is nested deeper than the limit of 256 levels.")
        raise FeedError(TOO_LONG)


def _free_between(parent: Element, first: Element, kept: Element) -> None:
    """Removes `first`, and its later siblings up to `kept`."""
    current: Element | None = first
    while current is not None and current is not kept:
        following = current.getnext()
        current.clear()
        parent.remove(current)
        current = following


def _free_wrappers(previous: Element, item: Element) -> None:
    """Removes an item that has been read, with its wrappers that have ended, when the next has other ones."""
    old, new = ([element, *element.iterancestors()][::-1] for element in (previous, item))
    fork = next(level for level, (a, b) in enumerate(zip(old, new, strict=False)) if a is not b)
    _free_between(new[fork - 1], old[fork], new[fork])
    for level in range(_LEVELS_WITH_HEADINGS, fork + 1):
        _free_between(new[level - 1], new[level - 1][0], new[level])
