"""Finding whole words in a field, without regard to case or accents."""

import re
import unicodedata
from functools import lru_cache

RULE_FIELDS = ("title", "category", "company", "location")
# Chinese, Japanese and Korean start at this character. They put no space around a word.
_FIRST_UNSPACED = "\u2e80"


def first_found(words: tuple[str, ...], text: str) -> str | None:
    found = _pattern(words).search(fold(text))
    return found[0] if found else None


def fold(text: str) -> str:
    """The text without its case, accents and extra spaces."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


@lru_cache(maxsize=1024)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    def edge(character: str, boundary: str) -> str:
        return boundary if character.isalnum() and character < _FIRST_UNSPACED else ""

    # "C" is not a word of "C++" or "C#".
    whole = (edge(w[0], r"\b") + re.escape(w) + edge(w[-1], r"(?!\w|\+\+|#)") for w in map(fold, words))
    return re.compile("|".join(whole))
