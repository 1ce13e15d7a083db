"""What a feed's rules may be, as their JSON is written."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Strict, StrictStr
from pydantic_core import PydanticKnownError

from importer.reading.rules.words import RULE_FIELDS, fold
from importer.reading.validation import validated


def _rule_field(field: str) -> str:
    if field not in RULE_FIELDS:
        raise ValueError(f'A rule cannot look at "{field}": choose from {", ".join(RULE_FIELDS)}.')
    return field


def _word(word: str) -> str:
    if not fold(word):
        raise PydanticKnownError("string_too_short", {"min_length": 1})
    return word.strip()


_Words = Annotated[list[Annotated[StrictStr, AfterValidator(_word)]], Strict()]
_WordsByField = Annotated[
    dict[Annotated[str, AfterValidator(_rule_field)], _Words], BeforeValidator(lambda given: given or {})
]


class RulesSchema(BaseModel, extra="forbid"):
    include: _WordsByField = {}
    exclude: _WordsByField = {}

    @classmethod
    def check(cls, data: object) -> Self:
        return validated(cls, data, _explain)


def _explain(keys: list[str], mistake: str) -> str:
    match keys:
        case ["include" | "exclude" as kind]:
            return f'"{kind}" maps fields to words, as in {{"title": ["python"]}}.'
        case ["include" | "exclude" as kind, field, *_]:
            return f'"{kind}.{field}" must be a list of words, none of them blank.'
    return 'Rules have the keys "include" and "exclude", as in {"include": {"title": ["python"]}}.'
