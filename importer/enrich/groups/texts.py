"""Whether one description is a copy of another.

A board cuts an advert, and puts words of its own before and after it. Two adverts of one employer share its
boilerplate, but each has a passage that the other lacks. So it matters where the texts differ, not only how much.
"""

import html
import re
import unicodedata
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from importer.normalise.sameness.titles import REQUISITION

_LONGEST_TEXT = 40_000  # In characters. Every other length here is in words.
_PHRASE = 4
_SHORTEST_PASSAGE = 8
_SHORTEST_SNIPPET = 12
_LONGEST_WRAPPING = 120
# A copy may differ by this much, as when a board removes an address or mends a word.
_SLACK, _SLACK_SHARE = 6, 0.1

_ELLIPSIS = re.compile(r"\.{3,}")
_OFTEN_LOST = re.compile("['’\u00ad\u0300-\u036f]")  # Apostrophes, soft hyphens and accents.
_TAG = re.compile(r"<[^<>]*>")
# Chinese and Japanese put no space between words, so each character counts as one.
_WORD = re.compile(r"[a-z0-9]+(?![^\W_])|[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")


class Likeness(IntEnum):
    DIFFERENT = 0
    UNDECIDED = 1  # There is too little to tell, as with two snippets of different parts.
    EXCERPT = 2
    WHOLE = 3


class Overlap(NamedTuple):
    likeness: Likeness
    share: float = 0  # Of the longer text.
    fit: float = 0  # The share of the shorter one.


class _Own(NamedTuple):
    """How many words of a text another lacks: before the shared passages, in each gap, and after them."""

    before: int
    inside: list[int]
    after: int
    # Where the shared passages begin and end.
    start: int
    end: int

    @property
    def total(self) -> int:
        return self.before + sum(self.inside) + self.after


class Text:
    def __init__(self, description: str | None) -> None:
        self.markup = description or ""

    @cached_property
    def plain(self) -> str:
        text = html.unescape(_TAG.sub(" ", self.markup[:_LONGEST_TEXT])).lower()
        return _OFTEN_LOST.sub("", unicodedata.normalize("NFKD", text))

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
    def cuts(self) -> list[int]:
        """How many words stand before each ellipsis."""
        return list(accumulate(len(_WORD.findall(part)) for part in _ELLIPSIS.split(self.plain)[:-1]))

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
        return Overlap(Likeness.WHOLE, 1, 1)
    short, long = sorted((one, other), key=lambda text: (len(text.words), text.joined))
    if not short.words:
        return Overlap(Likeness.UNDECIDED)
    if short.joined == long.joined or (len(short.words) > _PHRASE and short.joined in long.joined):
        return _copied(len(short.words), short, long)
    if are_at_odds(one.requisitions, other.requisitions):
        return Overlap(Likeness.DIFFERENT)
    in_short, in_long = _own_words(short, long), _own_words(long, short)
    shared = min(len(short.words) - in_short.total, len(long.words) - in_long.total)
    slack, fewer_own = max(_SLACK, _SLACK_SHARE * shared), min(in_short.total, in_long.total)
    # A board mends words and leaves passages out. It does not put one passage in the place of another.
    is_rewritten = min(max(own.inside, default=0) for own in (in_short, in_long)) >= _SHORTEST_PASSAGE
    fewer_inside = min(sum(in_short.inside), sum(in_long.inside))
    if is_rewritten or fewer_inside > slack or fewer_own > max(slack, _LONGEST_WRAPPING):
        return Overlap(Likeness.DIFFERENT)
    is_within = min(own.before + own.after for own in (in_short, in_long)) < _SHORTEST_PASSAGE
    is_same = is_within and shared >= max(_SHORTEST_PASSAGE, 4 * fewer_own)
    is_wrapped = shared >= max(_SHORTEST_SNIPPET, fewer_own / 4) and (
        _is_cut_and_wrapped(short, in_short, in_long) or _is_cut_and_wrapped(long, in_long, in_short)
    )
    return _copied(shared, short, long) if is_same or is_wrapped else Overlap(Likeness.UNDECIDED)


def _is_cut_and_wrapped(text: Text, own: _Own, left_out: _Own) -> bool:
    """Whether the words that only this text has are a board's, and not those of another role."""
    if any(abs(cut - edge) < _PHRASE for cut in text.cuts for edge in (own.start, own.end)):
        return own.total <= _LONGEST_WRAPPING
    # A cut that comes later shows that the advert's own words went on, and were others.
    goes_on = any(cut >= own.end + _SHORTEST_PASSAGE for cut in text.cuts)
    return not goes_on and own.total <= min(_LONGEST_WRAPPING / 2, left_out.total / 3)


def _copied(shared: int, short: Text, long: Text) -> Overlap:
    share = shared / len(long.words)
    return Overlap(Likeness.WHOLE if share >= 0.8 else Likeness.EXCERPT, share, shared / len(short.words))


def _own_words(text: Text, other: Text) -> _Own:
    is_shared = bytes(map(set(other.phrases).__contains__, text.phrases))
    # A board's introduction may repeat the title and a few words around it, so a longer passage is preferred.
    passages = (b"\1" * (words - _PHRASE + 1) for words in (2 * _SHORTEST_PASSAGE, _SHORTEST_PASSAGE))
    if not (passage := next((each for each in passages if each in is_shared), None)):
        return _Own(len(text.words), [], 0, 0, 0)
    start, end = is_shared.find(passage), is_shared.rfind(passage) + len(passage)
    edge = b"\0" * (_PHRASE - 1)
    before, inside, after = map(
        _gaps, (edge + is_shared[:start], is_shared[start:end], is_shared[end:] + edge)
    )
    return _Own(sum(before), inside, sum(after), start, end + _PHRASE - 1)


def _gaps(is_shared: bytes) -> list[int]:
    """The words in each run of unshared phrases. The phrases on both sides of a run reach into it."""
    return [max(0, len(gap) - _PHRASE + 1) for gap in is_shared.split(b"\1") if gap]
