"""Choosing a feed's listings by the words in them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

RULE_FIELDS = ("title", "category", "company", "location")
# Chinese, Japanese and Korean start here. They put no space around a word.
_FIRST_UNSPACED = "\u2e80"

Words = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, slots=True)
class Rules:
    """A listing needs one word of each `include` field, and no word of any `exclude` field."""

    include: Words = ()
    exclude: Words = ()

    @classmethod
    def parse(cls, data: object) -> Self:
        if not isinstance(data, dict) or not data.keys() <= {"include", "exclude"}:
            raise ValueError(
                'Rules have the keys "include" and "exclude", as in {"include": {"title": ["python"]}}.'
            )
        return cls(_parse_words(data, "include"), _parse_words(data, "exclude"))

    def allows(self, listing: object) -> bool:
        return self.objection(listing) is None

    def objection(self, listing: object) -> str | None:
        """Why the rules leave a listing out, or None if they keep it."""
        for field, words in self.exclude:
            if found := _pattern(words).search(_fold(getattr(listing, field) or "")):
                return f'The {field} has the excluded word "{found[0]}".'
        for field, words in self.include:
            if not _pattern(words).search(_fold(getattr(listing, field) or "")):
                return f"The {field} has none of the included words ({', '.join(words)})."
        return None


def _parse_words(data: dict[str, object], kind: str) -> Words:
    by_field = data.get(kind) or {}
    if not isinstance(by_field, dict):
        raise ValueError(f'"{kind}" maps fields to words, as in {{"title": ["python"]}}.')
    parsed = []
    for field, words in by_field.items():
        if field not in RULE_FIELDS:
            raise ValueError(f'A rule cannot look at "{field}": choose from {", ".join(RULE_FIELDS)}.')
        if not isinstance(words, list) or not all(isinstance(w, str) and _fold(w) for w in words):
            raise ValueError(f'"{kind}.{field}" must be a list of words, none of them blank.')
        if words:
            parsed.append((field, tuple(sorted({word.strip() for word in words}))))
    return tuple(sorted(parsed))


def _fold(text: str) -> str:
    """The text without its case, accents and extra spaces."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


@lru_cache(maxsize=1024)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    def edge(character: str, boundary: str) -> str:
        return boundary if character.isalnum() and character < _FIRST_UNSPACED else ""

    # "C" is not a word of "C++" or "C#".
    whole = (edge(w[0], r"\b") + re.escape(w) + edge(w[-1], r"(?!\w|\+\+|#)") for w in map(_fold, words))
    return re.compile("|".join(whole))
