"""Streaming the items of an XML document in flat memory, with no entity expanded and no network."""

from collections.abc import Callable, Iterator
from typing import Literal

from lxml import etree

from importer.errors import FeedError, cut_short
from importer.http.limits import MB
from importer.reading.document import Document
from importer.reading.syntax.xmlbodies import Bodies
from importer.reading.syntax.xmlrepair import repair
from importer.reading.syntax.xmltree import Element, Fields

# libxml2's own bound on one text. It also bounds the memory that a document without items can take.
_LONGEST_STRETCH = 10 * MB
_TOO_LONG = "The feed has an item, or a stretch with no item, larger than the limit of 10 MB."


def parse_head(document: Document) -> Element:
    """The root, with as much below it as the document's first chunk holds."""
    parser = _parser(None, "start")
    parser.feed(b"".join(repair([document.head.encode("utf-8", "ignore")])))
    for root in _events(parser):
        return root
    _check(parser)
    raise cut_short("its XML ends before the first element")


def records(document: Document, tag: str) -> Iterator[tuple[Element, Fields]]:
    """Like `stream`, and faster, for a format that takes its descriptions only from the fields."""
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
    parser = _parser(pattern, "end")
    previous: Element | None = None
    parent: Element | None = None
    for elements in _parse(parser, document, prepare):
        for element in elements:
            if element.getparent() is not parent or previous is None:
                if next(element.iterancestors(pattern), None) is not None or (accept and not accept(element)):
                    continue
                parent = element.getparent()
            if previous is not None:
                _discard(previous, keep=element)
            yield element
            previous = element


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
    parser: etree.XMLPullParser, document: Document, prepare: Callable[[bytes], bytes]
) -> Iterator[list[Element]]:
    stretch = 0

    def counted(chunks: Iterator[bytes]) -> Iterator[bytes]:
        nonlocal stretch
        for chunk in chunks:
            stretch += len(chunk)
            if stretch > _LONGEST_STRETCH:
                raise FeedError(_TOO_LONG)
            yield chunk

    for data in repair(map(prepare, counted(document.utf8_chunks()))):
        parser.feed(data)
        _check(parser)
        if elements := _events(parser):
            stretch = 0
            yield elements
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
        raise FeedError(_TOO_LONG)


def _discard(element: Element, keep: Element) -> None:
    """Free an item that has been read, and any wrapper around it that has ended too."""
    while (parent := element.getparent()) is not None:
        if parent is keep.getparent() or parent in keep.iterancestors():
            element.clear()
            parent.remove(element)
            return
        element = parent
