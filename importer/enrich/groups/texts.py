"""Whether one description is a copy of another.

A board cuts an advert, and puts words of its own before and after it. Two adverts of one employer share its
boilerplate, but each has a passage that the other lacks. So it matters where the texts differ, not only how much.
"""

import html
import re
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from importer.normalise.sameness.titles import REQUISITION

_LONGEST_TEXT = 40_000  # In characters. Every other length here is in words.
_PHRASE = 4
_SHORTEST_PASSAGE = 8
_SHORTEST_SNIPPET = 12
_LONGEST_WRAPPING = 120
# A copy may differ by this much, as when a board removes an address or mends a word.
_SLACK, _SLACK_SHARE = 6, 0.05

_TAG = re.compile(r"<[^<>]*>")
# Chinese and Japanese put no space between words, so each character counts as one.
_WORD = re.compile(r"[a-z0-9]+(?![^\W_])|[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")
_PASSAGE = b"\1" * (_SHORTEST_PASSAGE - _PHRASE + 1)


class Likeness(IntEnum):
    DIFFERENT = 0
    UNDECIDED = 1  # There is too little to tell, as with two snippets of different parts.
    EXCERPT = 2
    WHOLE = 3


class Overlap(NamedTuple):
    likeness: Likeness
    share: float = 0  # Of the longer text.


class Text:
    def __init__(self, description: str | None) -> None:
        self.markup = description or ""

    @cached_property
    def plain(self) -> str:
        return html.unescape(_TAG.sub(" ", self.markup[:_LONGEST_TEXT])).lower()

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.plain)

    @cached_property
    def joined(self) -> str:
        return f" {' '.join(self.words)} "

    @cached_property
    def phrases(self) -> list[tuple[str, ...]]:
        return list(zip(*(self.words[start:] for start in range(_PHRASE)), strict=False))

    @cached_property
    def requisitions(self) -> frozenset[str]:
        return requisitions_in(" ".join(self.plain.split()))


def requisitions_in(text: str) -> frozenset[str]:
    return frozenset(labelled or bare for labelled, bare in REQUISITION.findall(text))


def are_at_odds(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether each has something that the other lacks. A board may add a number of its own."""
    return bool(one - other and other - one)


def overlap(one: Text, other: Text) -> Overlap:
    if one.markup and one.markup == other.markup:
        return Overlap(Likeness.WHOLE, 1)
    short, long = sorted((one, other), key=lambda text: (len(text.words), text.joined))
    if not short.words:
        return Overlap(Likeness.UNDECIDED)
    if short.joined == long.joined or (len(short.words) > _PHRASE and short.joined in long.joined):
        return _copied(len(short.words), len(long.words))
    if are_at_odds(one.requisitions, other.requisitions):
        return Overlap(Likeness.DIFFERENT)
    (inside_short, own_short), (inside_long, own_long) = _own_words(short, long), _own_words(long, short)
    shared = min(len(short.words) - own_short, len(long.words) - own_long)
    slack = max(_SLACK, _SLACK_SHARE * shared)
    if min(inside_short, inside_long) > slack or min(own_short, own_long) > max(slack, _LONGEST_WRAPPING):
        return Overlap(Likeness.DIFFERENT)
    is_marked_as_cut = "…" in short.plain or "..." in short.plain
    is_snippet = shared >= _SHORTEST_SNIPPET and own_long >= own_short * (1 if is_marked_as_cut else 2)
    is_same = shared >= _SHORTEST_PASSAGE and min(own_short, own_long) <= min(slack, shared / 4)
    if is_same or (is_snippet and shared >= own_short / 3):
        return _copied(shared, len(long.words))
    return Overlap(Likeness.UNDECIDED)


def _copied(shared: int, longest: int) -> Overlap:
    return Overlap(Likeness.WHOLE if shared >= 0.8 * longest else Likeness.EXCERPT, shared / longest)


def _own_words(text: Text, other: Text) -> tuple[int, int]:
    """How many words the other text lacks: between the first and the last shared passage, and in all."""
    is_shared = bytes(map(set(other.phrases).__contains__, text.phrases))
    if (start := is_shared.find(_PASSAGE)) < 0:
        return 0, len(text.words)
    end = is_shared.rfind(_PASSAGE) + len(_PASSAGE)
    # The phrases on both sides of a gap reach into it.
    inside = sum(max(0, len(gap) - _PHRASE + 1) for gap in is_shared[start:end].split(b"\1") if gap)
    return inside, start + inside + len(is_shared) - end
