"""Reads settings from the environment, so that a wrong one stops start-up with its name."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values

T = TypeVar("T")
Number = TypeVar("Number", int, float)

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def load_env_file() -> None:
    """Fill the environment's gaps from `.env`. Child processes and libraries see the values too."""
    path = os.environ.get("JOBMILL_ENV_FILE", ".env")
    try:
        values = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"Cannot read {path} as UTF-8 text: {error}") from None
    for name, value in values.items():
        if value:
            os.environ.setdefault(name, value)


def text(name: str, default: str = "") -> str:
    """The value of NAME, else the content of the file that NAME_FILE names. Empty means unset."""
    value = os.environ.get(name, "").strip()
    if not value and (path := os.environ.get(f"{name}_FILE")):
        try:
            value = Path(path).read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeError) as error:
            raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error}") from None
    return value or default


def parsed(name: str, default: T, parse: Callable[[str], T], expected: str, *, secret: bool = False) -> T:
    """The setting as `parse` reads it, which raises ValueError or KeyError for a wrong value."""
    value = text(name)
    try:
        return parse(value) if value else default
    except (ValueError, KeyError):
        given = "" if secret else f", not {value!r}"
        raise ImproperlyConfigured(f"{name} must be {expected}{given}.") from None


def flag(name: str, default: bool) -> bool:
    return parsed(name, default, lambda value: _FLAGS[value.lower()], "true or false")


def number(name: str, default: Number, *, least: float = 0, most: float = math.inf) -> Number:
    """A number of the default's type: give a float default to allow fractions."""

    def parse(value: str) -> Number:
        result = type(default)(value)
        if not (math.isfinite(result) and least <= result <= most):
            raise ValueError
        return result

    kind = "a whole number" if isinstance(default, int) else "a number"
    bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
    return parsed(name, default, parse, f"{kind} {bounds}")


def choice(name: str, default: str, choices: tuple[str, ...]) -> str:
    by_folded = {option.lower(): option for option in choices}
    return parsed(name, default, lambda value: by_folded[value.lower()], f"one of {', '.join(choices)}")


def words(name: str, default: str = "") -> list[str]:
    """A list, separated by commas or spaces."""
    return text(name, default).replace(",", " ").split()


def folder(name: str, default: Path) -> Path:
    return Path(text(name, str(default))).expanduser().resolve()
