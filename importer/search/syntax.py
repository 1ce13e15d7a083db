"""Turns what a user types into a PostgreSQL text-search query."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import connection

LONGEST_TEXT = 200

_TERM = re.compile(r'(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))')
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NEXT = " <-> "
# Every document has this word. Asking for it spares the index a full scan when a word is excluded.
_EVERYTHING = "'|'"


@dataclass(frozen=True, slots=True)
class Query:
    """Two tsqueries. The index knows no word order, so it is asked for `loose`, which leaves the order out."""

    exact: str
    loose: str

    @property
    def has_phrase(self) -> bool:
        return _NEXT in self.exact

    @classmethod
    def joined(cls, operator: str, queries: Iterable["Query"]) -> "Query":
        """The operator is "&" for all of them, or "|" for any."""
        pairs = [(f"({query.exact})", f"({query.loose})") for query in queries]
        return cls(*(f" {operator} ".join(texts) for texts in zip(*pairs, strict=True)))


@dataclass(frozen=True, slots=True)
class _Term:
    phrase: str
    is_excluded: bool = False

    def exact(self) -> str:
        return f"({_EVERYTHING} & !({self.phrase}))" if self.is_excluded else f"({self.phrase})"

    def loose(self) -> str:
        return (
            _EVERYTHING if self.is_excluded and _NEXT in self.phrase else self.exact().replace(_NEXT, " & ")
        )


def parse(text: str, **fields: str) -> Query | None:
    """Words, "phrases", -exclusions and OR, and words wanted in `company` or `location`.

    Gives None if one of them holds only punctuation, which no listing matches.
    """
    parts = [_requirements(text)] if text.strip() else []
    parts += [_field_requirements(name, words) for name, words in fields.items() if words.strip()]
    if not all(parts):
        return None
    exact, loose = (
        " & ".join(f"({' | '.join(map(render, choices))})" for part in parts for choices in part)
        for render in (_Term.exact, _Term.loose)
    )
    return Query(exact, loose)


def _requirements(text: str) -> list[list[_Term]]:
    """A listing must match one term of each list."""
    typed = _TERM.findall(text[:LONGEST_TEXT])
    phrases = phrases_of([quoted or bare for _, quoted, bare in typed])
    required: list[list[_Term]] = []
    is_alternative = False
    for place, ((minus, _, bare), phrase) in enumerate(zip(typed, phrases, strict=True), start=1):
        if bare == "OR" and not minus and required and place < len(typed):
            is_alternative = True
        elif phrase:
            if not is_alternative:
                required.append([])
            required[-1].append(_Term(phrase, is_excluded=bool(minus)))
            is_alternative = False
    return required


def _field_requirements(name: str, text: str) -> list[list[_Term]]:
    (phrase,) = phrases_of([text[:LONGEST_TEXT]])
    return [[_Term(f"'{name}:{word}'")] for word in re.findall("'([^']+)'", phrase)]


def phrases_of(terms: list[str]) -> list[str]:
    """Each term as a tsquery for its words in order. It is empty if the term has no word."""
    storable = [UNSTORABLE.sub(" ", term) for term in terms]
    with connection.cursor() as cursor:
        cursor.execute("SELECT search_phrase(term)::text FROM unnest(%s::text[]) AS term", [storable])
        return [phrase for (phrase,) in cursor.fetchall()]
