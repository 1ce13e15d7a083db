"""Finds the names in a location's text. What each one means is decided later."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from importer.normalise.places import vocabulary
from importer.normalise.places.areas import AREA_OF_KEY
from importer.normalise.places.gazetteer import Entry, begins_longer_name, meanings
from importer.normalise.places.spelling import WORD, unaccented, word_key

# The first words of "on-site" and "in-office" would be read as Ontario and Indiana.
_IGNORED = re.compile(
    rf"(?i)\b(?:(?:{vocabulary.EXCLUSIONS})\b[^;)]*|(?:on|in)\W(?:site|office|person|house)\b)"
)
_WORD_AFTER_GAP = re.compile(rf"([\W\d_]*)({WORD}|$)")
# Enough for a list of every country.
_MOST_WORDS = 600
# Japanese and Chinese addresses have no spaces, but each part ends in a word for "prefecture" or "city".
_UNWRITTEN_GAP = re.compile(r"(?<=\w\w[都道府県省市])(?=\w\w)|(?<=[a-z])(?=HQ)")
# A name can hold a space, a hyphen, a dot, a bracket or a slash: "St. John's", "Halle (Saale)".
_ENDS_NAME = re.compile(r"[,;|:>)\d•·–—]| -|- ")
_ENDS_GROUP = re.compile(r"[;+•]")
_BEGINS_OWN_NAME = {
    " ".join(words[:length])
    for words in map(str.split, (*vocabulary.NICKNAMES, *AREA_OF_KEY))
    for length in range(1, len(words))
}
_NOT_NAMES = vocabulary.FILLER | vocabulary.ORDINARY | vocabulary.CONJUNCTIONS


@dataclass(frozen=True, slots=True)
class Mention:
    """A name or a code, with all that it could mean."""

    key: str
    entries: tuple[Entry, ...]
    area: str | None
    # Written as a code, such as "CA".
    is_code: bool
    # Also an ordinary word, such as "Mobile".
    is_ordinary: bool
    # Nothing but filler shares its stretch of text between two punctuation marks.
    is_alone: bool
    # The punctuation between it and the word before it.
    gap: str
    # It comes straight after a word that may be a town, as in "Smallville, KS".
    follows_name: bool


class _Phrase(NamedTuple):
    text: str
    key: str
    gap: str
    stretch: int


def mention_groups(text: str) -> list[list[Mention]]:
    """The text's mentions, parted wherever a semicolon or an "or" shows that another place begins."""
    text = _UNWRITTEN_GAP.sub(",", _IGNORED.sub("", unaccented(text))).replace("&", " and ")
    phrases = list(_phrases(text))
    names_in_stretch = Counter(phrase.stretch for phrase in phrases if phrase.key not in _NOT_NAMES)
    groups: list[list[Mention]] = [[]]
    for before, phrase, after in zip([None, *phrases], phrases, [*phrases[1:], None], strict=False):
        is_conjunction = _is_conjunction(phrase, after)
        if is_conjunction or _ENDS_GROUP.search(phrase.gap):
            groups.append([])
        next_word = after.key if after and after.stretch == phrase.stretch else None
        if is_conjunction or phrase.key in vocabulary.FILLER or next_word in vocabulary.STREET_WORDS:
            continue
        is_ordinary = phrase.key in vocabulary.ORDINARY
        is_only_word = not next_word and (before is None or before.stretch != phrase.stretch)
        # "IN" is a code in "Gary IN" and in "gary, in", but not in "REMOTE IN US".
        may_be_code = not is_ordinary or (not next_word and (phrase.text.isupper() or phrase.gap == ","))
        codes, names = _meanings(phrase, may_be_code)
        if codes and not phrase.text.isupper() and after and after.gap.startswith("."):
            # An abbreviation, as in the address "Al. Grunwaldzka".
            continue
        if codes or names or phrase.key in AREA_OF_KEY:
            mention = Mention(
                key=phrase.key,
                entries=codes + names,
                area=AREA_OF_KEY.get(phrase.key),
                is_code=bool(codes),
                is_ordinary=is_ordinary
                and not (codes and is_only_word and phrase.key not in vocabulary.NOT_COUNTRIES),
                is_alone=names_in_stretch[phrase.stretch] <= (phrase.key not in _NOT_NAMES),
                gap=phrase.gap,
                follows_name=before is not None and before.key not in _NOT_NAMES,
            )
            groups[-1].append(mention)
    return [group for group in groups if group]


def _phrases(text: str) -> Iterator[_Phrase]:
    """The text's words, with those that make one name joined. The longest name wins."""
    words = [(gap, word) for gap, word in _WORD_AFTER_GAP.findall(text) if word][:_MOST_WORDS]
    start = stretch = 0
    while start < len(words):
        gap, word = words[start]
        key = longer = word_key(word)
        end = start + 1
        for position in range(start + 1, len(words)):
            next_gap, next_word = words[position]
            if _ENDS_NAME.search(next_gap) or not (longer in _BEGINS_OWN_NAME or begins_longer_name(longer)):
                break
            longer = f"{longer} {word_key(next_word)}"
            if longer in vocabulary.NICKNAMES or longer in AREA_OF_KEY or meanings(longer):
                key, end = longer, position + 1
        parts_places = key in vocabulary.CONJUNCTIONS and word != "OR"
        stretch += bool(gap.strip()) or parts_places
        yield _Phrase(word if end == start + 1 else key, key, gap.strip(), stretch)
        start = end


def _is_conjunction(phrase: _Phrase, after: _Phrase | None) -> bool:
    is_oregon = phrase.text == "OR" and (phrase.gap in (",", "-", ".", "(") or after is None or after.gap)
    return phrase.key in vocabulary.CONJUNCTIONS and not is_oregon


def _meanings(phrase: _Phrase, may_be_code: bool) -> tuple[tuple[Entry, ...], tuple[Entry, ...]]:
    """What the phrase means as a code, and what as a name."""
    key = phrase.key
    if key in vocabulary.NICKNAMES:
        return (), vocabulary.nicknamed(key)
    if key in AREA_OF_KEY:
        return (), ()
    if len(key) > 3 or not key.isascii():
        return (), meanings(key)
    names = meanings(key) if len(key) == 3 else ()
    is_town = phrase.text.istitle() and any(entry.population >= 10_000 for entry in names)
    return meanings(key.upper()) if may_be_code and not is_town else (), names
