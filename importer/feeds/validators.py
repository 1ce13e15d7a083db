"""Checks on a feed's settings, shared by the admin and the command line."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError

from importer.reading.mapping import check_mapping
from importer.reading.rules import Rules

_UNSTORABLE = re.compile(r"\\u0000|[\ud800-\udfff]")


def objection_to_url(url: str) -> str | None:
    """The message never quotes the address, which may hold a key."""
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 (raises for a port that is no number)
    except ValueError:
        return "The address has a host or a port that cannot be read."
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return "The address must start with http:// or https:// and name a host."
    return None if url.isprintable() else "The address must be on one line, with no control characters."


def headers(value: object) -> None:
    if not isinstance(value, dict) or not all(
        re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII)
        and isinstance(text, str)
        and re.fullmatch(r"[ -~]*", text)
        for name, text in value.items()
    ):
        raise ValidationError("Each header has a name and a value, on one line and in ASCII.")


def mapping(value: object) -> None:
    _check(check_mapping, value)


def rules(value: object) -> None:
    _check(Rules.parse, value)


def country_code(text: str) -> str:
    """The ISO 3166 code, in capitals, of a country that is given by a code or by its English name."""
    import pycountry

    text = text.strip()
    try:
        return str(pycountry.countries.lookup("GB" if text.upper() == "UK" else text).alpha_2)
    except LookupError:
        raise ValidationError(
            {"default_country": "A country is given by its two-letter code, such as CA or DE."}
        ) from None


def storable(value: object) -> None:
    """Refuse text, or JSON with text in it, that PostgreSQL cannot store. A migration names this function."""
    if _UNSTORABLE.search(json.dumps(value, ensure_ascii=False).replace("\\\\", "")):
        raise ValidationError("The text holds a NUL character, or bytes that are not UTF-8.")


def _check(parse: Callable[[Any], object], value: object) -> None:
    storable(value)
    try:
        parse(value)
    except ValueError as error:
        raise ValidationError(str(error)) from None
