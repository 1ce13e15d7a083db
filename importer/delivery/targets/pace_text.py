"""A pace's values as people type them, in a command or a form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from importer.delivery.environment import WHOLE_DAY, PaceValues
from importer.delivery.errors import Refused
from scheduler.periodic.pacing import parse_quotas

OFF = "off"
_RANGE = re.compile(r"\s*(?:-|–|\bto\b|\buntil\b)\s*")


def _warmup(text: str) -> list[int]:
    return [] if text.lower() == OFF else list(parse_quotas(text))


def _window(text: str) -> list[int]:
    if text.lower() == OFF:
        return WHOLE_DAY
    start, end = (int(hour.removesuffix(":00")) for hour in _RANGE.split(text))
    if not (0 <= start <= 23 and 0 <= end <= 24 and start != end):
        raise ValueError
    return [start, end]


def _timezone(text: str) -> str:
    return ZoneInfo(text).key


def _jitter(text: str) -> list[float]:
    seconds = [0.0] if text.lower() == OFF else [float(part) for part in _RANGE.split(text, maxsplit=1)]
    if not 0 <= seconds[0] <= seconds[-1] <= 86_400:
        raise ValueError
    return [seconds[0], seconds[-1]]


def _within(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not least <= (number := kind(text)) <= most:
            raise ValueError
        return number

    return parse


@dataclass(frozen=True)
class Setting:
    label: str
    expected: str
    parse: Callable[[str], Any]
    spell: Callable[[Any], str] = str


SETTINGS = {
    "warmup": Setting(
        "Warm-up",
        "each day's quota of requests, such as 50,100,200 (the last repeats), or off",
        _warmup,
        lambda quotas: ",".join(map(str, quotas)) or OFF,
    ),
    "window": Setting(
        "Window",
        "two different whole hours, such as 10-12 or 22-2, or off for the whole day",
        _window,
        lambda hours: OFF if hours == WHOLE_DAY else "{}-{}".format(*hours),
    ),
    "timezone": Setting("Time zone", "the zone of the window and the day, such as Europe/Berlin", _timezone),
    "jitter": Setting(
        "Jitter",
        "the seconds of random delay, such as 30-60, or off",
        _jitter,
        lambda seconds: "{:g}-{:g}".format(*seconds) if any(seconds) else OFF,
    ),
    "max_per_minute": Setting(
        "Most per minute",
        "a number of requests from 0.01 to 1000000",
        _within(float, 0.01, 1_000_000),
        lambda number: f"{number:.10g}",
    ),
    "concurrency": Setting(
        "Concurrency",
        "how many requests may await their answer at once, from 1 to 1000",
        _within(int, 1, 1000),
    ),
}


def parse(name: str, text: str) -> Any:
    """Raises Refused."""
    setting = SETTINGS[name]
    try:
        return setting.parse(text.strip())
    except (KeyError, OSError, ValueError):  # An unknown time zone is a KeyError, and a region an OSError.
        raise Refused(f"{setting.label} must be {setting.expected}, not {text[:50]!r}.") from None


def spell(values: PaceValues) -> dict[str, str]:
    return {name: SETTINGS[name].spell(value) for name, value in values.items()}
