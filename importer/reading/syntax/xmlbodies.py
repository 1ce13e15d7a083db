"""Carrying long descriptions past the XML parser.

They are most of a feed's bytes, and libxml2 reads CDATA one character at a time. Since CDATA holds no
markup, a short placeholder can stand in for it, and be exchanged for the text once the item is parsed.
"""

import re

from importer.reading.syntax.xmlrepair import xml_text
from importer.reading.syntax.xmltree import Fields

_BODY = re.compile(rb"<(?:content:encoded|description|body)>\s*<!\[CDATA\[")
_SHORTEST = 500
# Unicode reserves this character for a program's internal use.
_MARK = "\ufdd0"
_PLACEHOLDER = re.compile(rf"{_MARK}(\d{{1,9}}) (\d{{1,9}})\n*{_MARK}")


class Bodies:
    """The descriptions that were taken out of the last two chunks of a document."""

    def __init__(self) -> None:
        # Each description is found by the number of its chunk, and then by its position in that chunk.
        self._chunks: dict[int, dict[int, bytes]] = {}
        self._latest = 0

    def set_aside(self, chunk: bytes) -> bytes:
        """The chunk, with a placeholder for each long body that lies wholly inside it."""
        self._latest += 1
        bodies = self._chunks[self._latest] = {}
        pieces = []
        copied = end = 0
        while found := _BODY.search(chunk, end):
            start = found.end()
            # One byte is found many times as fast as three, and a body seldom has an earlier bracket.
            end = chunk.find(b"]]>", chunk.find(b"]", start))
            if end < 0:
                break
            if end - start >= _SHORTEST:
                body = bodies[start] = chunk[start:end]
                # The line breaks stay, so that a message about later damage names the right line.
                lines = "\n" * body.count(b"\n")
                pieces += [chunk[copied:start], f"{_MARK}{self._latest} {start}{lines}{_MARK}".encode()]
                copied = end
        return b"".join([*pieces, chunk[copied:]])

    def restore(self, fields: Fields) -> Fields:
        """The fields of the item that has just ended, as if the parser had read its bodies."""
        for name in [name for name, value in fields.items() if _MARK in value]:
            fields[name] = _PLACEHOLDER.sub(self._exchange, fields[name]).strip()
            if not fields[name]:
                del fields[name]
        while (oldest := next(iter(self._chunks))) < self._latest - 1:
            del self._chunks[oldest]
        return fields

    def _exchange(self, found: re.Match[str]) -> str:
        body = self._chunks.get(int(found[1]), {}).get(int(found[2]), b"")
        text = xml_text(body)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
