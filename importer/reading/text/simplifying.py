"""Rewrites large or odd HTML into a form on which the sanitiser's time and memory are bounded.

The sanitiser parses as a browser does. That takes time with the square of the nesting and of one tag's
attributes, and it copies a link or a bold tag that was left open into every later paragraph. libxml2's
tokeniser does none of these, so it goes first. Only the sanitiser makes the result safe.
"""

from collections.abc import Mapping
from html import escape

from lxml import etree

from importer.errors import BadItem
from importer.reading.text.sanitiser import ATTRIBUTES, ATTRIBUTES_OF_ANY_TAG, TAGS, TAGS_WITHOUT_TEXT

MOST_GROWTH = 20
GROWS_TOO_MUCH = (
    f"The description's unclosed tags would grow it past the limit of {MOST_GROWTH} times its size."
)

_DEEPEST = 256
_MOST_ATTRIBUTES = 1000
_WITHOUT_END_TAG = {"area", "br", "col", "hr", "img", "wbr"}
# The tags that a browser opens again, if a block ends while they are open.
_REOPENED = {"a", "b", "code", "em", "i", "s", "small", "strike", "strong", "tt", "u"}


def simplified(markup: str) -> str:
    """Balanced HTML with only the tags and attributes that the sanitiser keeps. Raises BadItem."""
    writer = _Writer(allowance=MOST_GROWTH * len(markup))
    parser = etree.HTMLParser(encoding="utf-8", target=writer)  # type: ignore[arg-type]
    etree.fromstring(f"<body>{markup}".encode(), parser)
    return "".join(writer.pieces)


class _Writer:
    """A target for lxml's parser, which calls it for each tag and each text, and builds no tree."""

    def __init__(self, allowance: int) -> None:
        self.pieces: list[str] = []
        self._allowance = allowance
        # For each open element: its name, and the start tags that a browser might copy into it.
        self._open: list[tuple[str, frozenset[str]]] = [("", frozenset())]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise BadItem(f"The description is nested deeper than the limit of {_DEEPEST} levels.")
        if len(attributes) > _MOST_ATTRIBUTES:
            raise BadItem(
                f"A tag of the description has more than the limit of {_MOST_ATTRIBUTES:,} attributes."
            )
        reopened = self._open[-1][1]
        if tag in TAGS:
            self._allowance -= sum(map(len, reopened))
            if self._allowance < 0:
                raise BadItem(GROWS_TOO_MUCH)
            self.pieces.append(_start_tag(tag, attributes))
            if tag in _REOPENED:
                reopened |= {self.pieces[-1]}
        self._open.append((tag, reopened))

    def end(self, tag: str) -> None:
        self._open.pop()
        if tag in TAGS and tag not in _WITHOUT_END_TAG:
            self.pieces.append(f"</{tag}>")

    def data(self, text: str) -> None:
        if self._open[-1][0] not in TAGS_WITHOUT_TEXT:
            self.pieces.append(escape(text, quote=False))

    def close(self) -> None:
        pass


def _start_tag(tag: str, attributes: Mapping[str, str]) -> str:
    allowed = ATTRIBUTES.get(tag, ())
    kept = (
        f' {name}="{escape(value)}"'
        for name, value in attributes.items()
        if name in allowed or name in ATTRIBUTES_OF_ANY_TAG
    )
    return f"<{tag}{''.join(kept)}>"
