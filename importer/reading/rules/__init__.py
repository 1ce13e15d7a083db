"""A feed's own rules, which choose its listings by the words in them."""

from dataclasses import dataclass
from typing import Self

from importer.reading.rules.words import RULE_FIELDS, first_found

__all__ = ["RULE_FIELDS", "Rules", "Words"]

# Each field with its words, sorted so that equal rules compare and hash as equal.
Words = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, slots=True)
class Rules:
    """A listing needs one word of each `include` field, and no word of any `exclude` field."""

    include: Words = ()
    exclude: Words = ()

    @classmethod
    def parse(cls, data: object) -> Self:
        """Raises ValueError, with a sentence that says what to mend."""
        # pydantic is slow to load, and most feeds have no rules.
        if data in ({}, {"include": {}, "exclude": {}}):
            return cls()
        from importer.reading.rules.schema import RulesSchema

        given = RulesSchema.check(data)
        return cls(_sorted(given.include), _sorted(given.exclude))

    def allows(self, listing: object) -> bool:
        return self.objection(listing) is None

    def objection(self, listing: object) -> str | None:
        """Why the rules leave a listing out, or None if they keep it."""
        for field, words in self.exclude:
            if word := first_found(words, getattr(listing, field) or ""):
                return f'The {field} has the excluded word "{word}".'
        for field, words in self.include:
            if not first_found(words, getattr(listing, field) or ""):
                return f"The {field} has none of the included words ({', '.join(words)})."
        return None


def _sorted(by_field: dict[str, list[str]]) -> Words:
    return tuple(sorted((field, tuple(sorted(set(words)))) for field, words in by_field.items() if words))
