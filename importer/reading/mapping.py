"""A user's description of a feed in a format of its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from lxml import etree

from importer.fields import WIRE_NAMES
from importer.reading.item import RawListing

_FORMATS = ("xml", "json", "csv")
_KEYS = ("format", "items", "fields", "constants", "snapshot", "next", "dateFormat", "encoding")
_FIELDS = {WIRE_NAMES.get(name, name): name for name in RawListing._fields if name != "fault"}
_XML_PATH = re.compile(r"/{0,2}[^\W\d][\w.-]*(?:/[^\W\d][\w.-]*)*")


@dataclass(frozen=True)
class FeedMapping:
    format: str
    items: str
    # Both by RawListing's names. A field with several expressions joins their values.
    fields: dict[str, list[str]]
    constants: dict[str, str]
    is_snapshot: bool
    next_page: str | None
    date_format: str | None
    encoding: str | None

    @classmethod
    def parse(cls, data: object) -> Self:
        if not isinstance(data, Mapping):
            raise ValueError(
                'A mapping is a JSON object, as in {"format": "csv", "fields": {"title": "Role"}}.'
            )
        for key in data.keys() - set(_KEYS):
            raise ValueError(f'A mapping has no key "{key}": choose from {", ".join(_KEYS)}.')
        if data.get("format") not in _FORMATS:
            raise ValueError('The mapping\'s "format" must be "xml", "json" or "csv".')
        if not isinstance(data.get("snapshot", False), bool):
            raise ValueError('The mapping\'s "snapshot" must be true or false.')
        mapping = cls(
            format=data["format"],
            items=_text(data, "items") or "",
            fields=_by_field(data, "fields"),
            constants={name: ", ".join(texts) for name, texts in _by_field(data, "constants").items()},
            is_snapshot=data.get("snapshot", False),
            next_page=_text(data, "next"),
            date_format=_text(data, "dateFormat"),
            encoding=_text(data, "encoding"),
        )
        mapping._check()
        return mapping

    def _check(self) -> None:
        if "title" not in self.fields:
            raise ValueError('The mapping\'s "fields" must say where the "title" is.')
        if self.next_page and self.format != "json":
            raise ValueError('Only a JSON mapping can have "next".')
        expressions = [expression for several in self.fields.values() for expression in several]
        if self.format == "xml":
            if not _XML_PATH.fullmatch(self.items):
                raise ValueError(
                    "An XML mapping's \"items\" must be an element's name or a plain path, with no prefix or "
                    'condition, as in "vacancy" or "/export/vacancies/vacancy".'
                )
            _check_xpath(expressions)
        elif self.format == "json":
            _check_jmespath([*expressions, *filter(None, (self.items, self.next_page))])
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(f'The mapping\'s encoding "{self.encoding}" is unknown.') from None
        if self.date_format:
            _check_date_format(self.date_format)


def check_mapping(data: object) -> None:
    """Raises ValueError if the mapping could not be used. An empty one means "detect the format"."""
    if data != {}:
        FeedMapping.parse(data)


def _text(data: Mapping[str, object], key: str) -> str | None:
    value = data.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f'The mapping\'s "{key}" must be text.')
    return value


def _by_field(data: Mapping[str, object], key: str) -> dict[str, list[str]]:
    given = data.get(key, {})
    if not isinstance(given, Mapping):
        raise ValueError(f"The mapping's \"{key}\" must be an object whose keys are a listing's fields.")
    parsed = {}
    for name, value in given.items():
        if name not in _FIELDS:
            raise ValueError(f'A listing has no field "{name}": choose from {", ".join(_FIELDS)}.')
        texts = value if isinstance(value, list) else [str(value) if isinstance(value, bool) else value]
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise ValueError(f'The mapping\'s "{key}.{name}" must be text, or a list of texts.')
        parsed[_FIELDS[name]] = texts
    return parsed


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
        except ValueError:
            raise ValueError(
                f"{expression!r} is not valid JMESPath; a name with a space or a hyphen needs double quotes."
            ) from None


def _check_date_format(date_format: str) -> None:
    day = datetime(2020, 11, 23, tzinfo=UTC)
    try:
        is_whole = datetime.strptime(day.strftime(date_format), date_format).date() == day.date()  # noqa: DTZ007
    except (ValueError, re.error):
        is_whole = False
    if not is_whole:
        raise ValueError('The mapping\'s "dateFormat" must give a day, a month and a year, as in "%d/%m/%Y".')
