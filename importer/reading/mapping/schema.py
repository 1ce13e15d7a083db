"""What a valid mapping is, as its JSON is written."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from lxml import etree
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    StrictStr,
    StringConstraints,
    model_validator,
)

from importer.reading.mapping.names import EXTRA, MAPPED_FIELDS, public_name
from importer.reading.validation import validated

_XML_PATH = re.compile(r"/{0,2}[^\W\d][\w.-]*(?:/[^\W\d][\w.-]*)*")
_EXTRA_NAME = re.compile(r"[^\W\d][\w -]{0,59}")


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [str(value) if isinstance(value, bool) else value]


def _with_extras_flattened(given: object) -> object:
    if not isinstance(given, Mapping) or "extra" not in given:
        return given
    others = dict(given)
    if not isinstance(extra := others.pop("extra"), Mapping):
        raise ValueError(
            '"extra" must be an object with names of your own, as in {"shift": "Shift pattern"}.'
        )
    return others | {f"{EXTRA}{name}": value for name, value in extra.items()}


def _raw_name(name: str) -> str:
    if name.startswith(EXTRA):
        if not _EXTRA_NAME.fullmatch(name.removeprefix(EXTRA)):
            raise ValueError(
                f'The name "{name:.80}" must start with a letter and have at most 60 letters or digits.'
            )
        return name
    if name not in MAPPED_FIELDS:
        raise ValueError(
            f'A listing has no field "{name}": choose from {", ".join(MAPPED_FIELDS)}, or put it under "extra".'
        )
    return MAPPED_FIELDS[name]


def _known_encoding(encoding: str) -> str:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise ValueError(f'The mapping\'s encoding "{encoding}" is unknown.') from None
    return encoding


def _whole_date_format(date_format: str) -> str:
    day = datetime(2020, 11, 23, tzinfo=UTC)
    try:
        is_whole = datetime.strptime(day.strftime(date_format), date_format).date() == day.date()  # noqa: DTZ007
    except (ValueError, re.error):
        is_whole = False
    if date_format and not is_whole:
        raise ValueError('The mapping\'s "dateFormat" must give a day, a month and a year, as in "%d/%m/%Y".')
    return date_format


_Text = Annotated[str, StringConstraints(strict=True, pattern=r"\S")]
_Texts = Annotated[list[_Text], Field(min_length=1), BeforeValidator(_as_list)]
_ByField = Annotated[
    dict[Annotated[str, AfterValidator(_raw_name)], _Texts], BeforeValidator(_with_extras_flattened)
]


class MappingSchema(BaseModel, extra="forbid"):
    format: Literal["xml", "json", "csv"]
    items: StrictStr | None = None
    fields: _ByField = {}
    constants: _ByField = {}
    snapshot: StrictBool = False
    next: StrictStr | None = None
    date_format: Annotated[StrictStr, AfterValidator(_whole_date_format)] | None = Field(
        None, alias="dateFormat"
    )
    encoding: Annotated[StrictStr, AfterValidator(_known_encoding)] | None = None

    @classmethod
    def check(cls, data: object) -> Self:
        return validated(cls, data, _explain)

    @model_validator(mode="after")
    def _fits_its_format(self) -> Self:
        # A CSV with ordinary headers needs no fields, but may need an encoding, say, or to be a snapshot.
        is_only_settings = "fields" not in self.model_fields_set and len(self.model_fields_set) > 1
        if "title" not in self.fields and not (self.format == "csv" and is_only_settings):
            raise ValueError('The mapping\'s "fields" must say where the "title" is.')
        if self.next and self.format != "json":
            raise ValueError('Only a JSON mapping can have "next".')
        expressions = [expression for several in self.fields.values() for expression in several]
        if self.format == "xml":
            if not _XML_PATH.fullmatch(self.items or ""):
                raise ValueError(
                    "An XML mapping's \"items\" must be an element's name or a plain path, with no prefix or "
                    'condition, as in "vacancy" or "/export/vacancies/vacancy".'
                )
            _check_xpath(expressions)
        elif self.format == "json":
            _check_jmespath([*expressions, *filter(None, (self.items, self.next))])
        return self


def _explain(keys: list[str], mistake: str) -> str:
    match keys:
        case []:
            return 'A mapping is a JSON object, as in {"format": "csv", "fields": {"title": "Role"}}.'
        case [key] if mistake in ("extra_forbidden", "invalid_key"):
            known = ", ".join(map(public_name, MappingSchema.model_fields))
            return f'A mapping has no key "{key}": choose from {known}.'
        case ["format"]:
            return 'The mapping\'s "format" must be "xml", "json" or "csv".'
        case ["snapshot"]:
            return 'The mapping\'s "snapshot" must be true or false.'
        case ["fields" | "constants" as key]:
            return f"The mapping's \"{key}\" must be an object whose keys are a listing's fields."
        case ["fields" | "constants" as key, name, *_]:
            return f'The mapping\'s "{key}.{name}" must be text, or a list of texts.'
    return f'The mapping\'s "{keys[0]}" must be text.'


def _check_xpath(expressions: list[str]) -> None:
    for expression in expressions:
        try:
            etree.XPath(expression)(etree.Element("item"))
        except (etree.XPathError, ValueError) as error:
            hint = "; write names without their prefix" if "prefix" in str(error) else ""
            raise ValueError(f'"{expression}" is not valid XPath ({error}{hint}).') from None


def _check_jmespath(expressions: list[str]) -> None:
    import jmespath

    for expression in expressions:
        try:
            jmespath.compile(expression)
        except (ValueError, RecursionError):
            raise ValueError(
                f"{expression!r} is not valid JMESPath; a name with a space or a hyphen needs double quotes."
            ) from None
