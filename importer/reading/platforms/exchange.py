"""A request that a platform wants made, and the answer that it is given to read. Neither does any I/O."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from lxml import etree

from importer.reading.document import Document
from importer.reading.syntax.htmltree import parse_html
from importer.reading.syntax.jsontree import Node, open_json
from importer.reading.syntax.xmlstream import parse_head
from importer.reading.syntax.xmltree import Element

# A saved page may be only the part that holds the jobs, so any common element can open it.
_HTML = re.compile(
    r"(?>\s+|<\?.*?>|<!--.*?-->)*+"
    r"<(?:!doctype\s+html|html|head|body|meta|link|title|style|script|main|section|div|span|table|ul|p|h\d)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Request:
    """Two requests are equal when they have the same address, method and body."""

    url: str = field(repr=False)
    method: str = "GET"
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # A web page is fetched only as robots.txt allows. An API or a feed is not a page.
    is_page: bool = field(default=False, compare=False)
    # What the platform wants to know again when it reads the answer, such as the offset. It is never sent.
    notes: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    # The request to make in its place if it is answered with 403 or 404: the other of two versions of an API.
    instead: "Request | None" = field(default=None, compare=False, repr=False)

    @classmethod
    def json(cls, url: str, **notes: object) -> Self:
        return cls(url, headers={"Accept": "application/json"}, notes=_as_text(notes))

    @classmethod
    def page(cls, url: str, **notes: object) -> Self:
        return cls(url, headers={"Accept": "text/html, */*;q=0.8"}, is_page=True, notes=_as_text(notes))

    @classmethod
    def post(cls, url: str, body: object, headers: Mapping[str, str] | None = None, **notes: object) -> Self:
        sent = {"Accept": "application/json", "Content-Type": "application/json", **(headers or {})}
        return cls(url, "POST", json.dumps(body).encode(), sent, notes=_as_text(notes))


def _as_text(notes: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in notes.items() if value is not None}


class Answer:
    """A document, parsed when it is first asked for. A view that does not fit the document is empty."""

    def __init__(
        self, document: Document, request: Request | None = None, address: str | None = None
    ) -> None:
        self.document = document
        # A saved file has no request and no address, so it gets empty ones.
        self.request = request or Request(document.url)
        # The feed's own address, which says which board this is.
        self.address = self.request.url if address is None else address
        # Whether the user or the address named the platform, so that the content need not prove it.
        self.is_named = True

    @classmethod
    def parsed(
        cls,
        document: Document,
        json: Node | None = None,
        xml: Element | None = None,
        html: Element | None = None,
    ) -> Self:
        """A document that is parsed already, and whose platform is still to be found."""
        answer = cls(document)
        answer.is_named = False
        answer.json = json or Node(None)
        answer.xml, answer.html = (etree.Element("none") if root is None else root for root in (xml, html))
        return answer

    def note(self, name: str) -> str:
        return self.request.notes.get(name, "")

    def again(self, url: str, **notes: object) -> Request:
        """The request that got this answer, at another address."""
        return replace(self.request, url=url, notes=_as_text(notes), instead=None)

    @cached_property
    def json(self) -> Node:
        return open_json(self.document) if self._start.startswith(("{", "[")) else Node(None)

    @cached_property
    def html(self) -> Element:
        return parse_html(self.document.text()) if _HTML.match(self._start) else etree.Element("none")

    @cached_property
    def xml(self) -> Element:
        """The root and its first children. Stream the document for the rest."""
        is_xml = self._start.startswith("<") and not _HTML.match(self._start)
        return parse_head(self.document) if is_xml else etree.Element("none")

    @cached_property
    def _start(self) -> str:
        return self.document.head.lstrip("\ufeff\0 \t\r\n")
