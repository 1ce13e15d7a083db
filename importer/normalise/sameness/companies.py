"""The key that the spellings of one company share."""

import re
from functools import cache, lru_cache

from importer.reading.rules.words import fold

KEY_LENGTH = 100
_LONGEST_LEGAL_FORM = 4  # In words.
# cleanco knows these as legal forms, but in a name they are more often words. With dots, they still count.
_ORDINARY_WORDS = {"spa", "at", "ad", "ok", "private", "unlimited", "coop", "ent", "pt", "vat", "sad"}
_FURTHER_FORMS = {"pbc", "pty", "pvt", "ug", "mbh", "ggmbh", "private limited", "株式会社"}
_REMARK = re.compile(r"(?<=\S)\s*\([^()]*\)|\.com\b|[®™]")
_WORD = re.compile(r"[^\s,&+()|–—_-]+")


@lru_cache(maxsize=20_000)
def company_key(name: str | None) -> str | None:
    """ "acme" for "Acme, Inc.", "ACME" and "The Acme Company". None if the name has no letter or digit."""
    words = [word for word in _WORD.findall(fold(_REMARK.sub(" ", (name or "").lower()))) if word != "and"]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while size := _legal_form_at_end(words):
        del words[-size:]
    key = "".join(words)
    return (key if key.isalnum() else "".join(filter(_is_part_of_word, key)))[:KEY_LENGTH] or None


def _is_part_of_word(character: str) -> bool:
    # The vowel signs of Indian and Thai scripts are not letters to Python, but they tell names apart.
    return character.isalnum() or "\u0900" <= character <= "\u0eff"


def _legal_form_at_end(words: list[str]) -> int:
    """Its length in words, or 0. At least one word is left for the name."""
    for size in range(min(_LONGEST_LEGAL_FORM, len(words) - 1), 0, -1):
        ending = " ".join(words[-size:])
        if ending not in _ORDINARY_WORDS and ending.replace(".", "") in _legal_forms():
            return size
    return 0


@cache
def _legal_forms() -> frozenset[str]:
    from cleanco.clean import prepare_default_terms

    forms = (" ".join(word for word in words if word != "&") for _, words in prepare_default_terms())
    return frozenset((*forms, *_FURTHER_FORMS))
