"""Turns what a user types into a PostgreSQL text-search query."""

import re

from django.db import connection

_TERM = re.compile(r'(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))')
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def parse(text: str) -> str:
    """Words, "phrases", -exclusions and OR, as a tsquery. It is empty if the text has no word."""
    terms = _TERM.findall(_UNSTORABLE.sub(" ", text))
    phrases = _phrases([quoted or bare for _, quoted, bare in terms])
    required: list[list[str]] = []
    is_alternative = False
    for place, ((minus, _, bare), phrase) in enumerate(zip(terms, phrases, strict=True), start=1):
        if bare == "OR" and not minus and required and place < len(terms):
            is_alternative = True
        elif phrase:
            if not is_alternative:
                required.append([])
            required[-1].append(f"!({phrase})" if minus else f"({phrase})")
            is_alternative = False
    return " & ".join(f"({' | '.join(alternatives)})" for alternatives in required)


def _phrases(terms: list[str]) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT search_phrase(term)::text FROM unnest(%s::text[]) AS term", [terms])
        return [phrase for (phrase,) in cursor.fetchall()]
