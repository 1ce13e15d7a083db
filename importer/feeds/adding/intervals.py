"""A feed's interval as it is typed, such as 30m, 6h or 1d."""

import re
from datetime import timedelta

UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}


def parse_interval(text: str) -> timedelta:
    """Raises ValueError."""
    found = re.fullmatch(
        r"(\d{1,8}(?:\.\d+)?) *(s|m|h|d)(?:ec(?:ond)?|in(?:ute)?|(?:ou)?r|ay)?s?", text.strip().lower()
    )
    if not found:
        raise ValueError(f"{text[:40]!r} is not a number with a unit, such as 30m, 6h or 1d")
    return timedelta(**{UNITS[found[2]]: float(found[1])})


def written_interval(interval: timedelta) -> str:
    sizes = {unit: timedelta(**{name: 1}) for unit, name in UNITS.items()}
    whole = (f"{interval // size}{unit}" for unit, size in sizes.items() if not interval % size)
    return next(whole, f"{interval.total_seconds()}s")
