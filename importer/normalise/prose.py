"""Finds the few lines of a description that are worth reading closely.

Turning a whole description into text, or running a pattern of many words over it, would cost more than all the
rest of an import. So callers search its bytes for short cues, and get only the lines that hold one.
"""

import html
import re
import unicodedata
from collections.abc import Iterator

from ahocorasick_rs import BytesAhoCorasick, MatchKind

# More than any advert needs. They bound the time that an enormous description takes.
_LONGEST_DESCRIPTION = 100_000
_REACH = 800

_FOLD = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ123456789-\n", b"abcdefghijklmnopqrstuvwxyz000000000  ")
_BREAK = rb"</?(?:p|li|br|div|h\d|tr|ul|ol|dt|dd|pre)\b[^<>]*>"
_NEXT_BREAK = re.compile(_BREAK)
_LAST_BREAK = re.compile(rb".*((?:%b))" % _BREAK, re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


class Cues:
    """A few short texts, which are all looked for in one pass."""

    def __init__(self, *cues: str) -> None:
        # Only this kind of match is searched for with vector instructions, which is twenty times as fast.
        self._searcher = BytesAhoCorasick([cue.encode() for cue in cues], MatchKind.LeftmostFirst)

    def positions(self, data: bytes) -> list[int]:
        return [start for _, start, _ in self._searcher.find_matches_as_indexes(data)]


class Prose:
    """A description, as the sanitiser left it."""

    def __init__(self, description: str) -> None:
        description = description[:_LONGEST_DESCRIPTION]
        if "円" in description:
            # Japanese adverts often have full-width digits.
            description = unicodedata.normalize("NFKC", description)
        self.data = description.encode(errors="replace")
        # The same bytes in lower case, with 0 for every digit and a space for every hyphen.
        self.folded = self.data.translate(_FOLD)

    def line_at(self, position: int) -> tuple[str, int, int]:
        """The text of the paragraph or list item around a position, and where it starts and ends."""
        start, end = max(position - _REACH, 0), position + _REACH
        if before := _LAST_BREAK.match(self.data, start, position):
            start = before.end()
        if after := _NEXT_BREAK.search(self.data, position, end):
            end = after.start()
        return _text(self.data[start:end]), start, end

    def lines_before(self, position: int) -> Iterator[str]:
        """The lines above the one that starts at a position, the nearest first."""
        for part in reversed(_NEXT_BREAK.split(self.data[max(position - _REACH, 0) : position])):
            if line := _text(part):
                yield line


def _text(markup: bytes) -> str:
    text = markup.decode(errors="ignore")
    if "<" in text:
        text = _TAG.sub("", text.replace("</t", " </t"))
    if "&" in text:
        text = html.unescape(text)
    return " ".join(text.split())
