"""A feed's interval as it is typed, such as 30m, 6h or 1d."""

import re
from datetime import timedelta

_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def parse_interval(text: str) -> timedelta:
    """Raises ValueError."""
    found = re.fullmatch(
        r"(\d{1,8}(?:\.\d+)?) *(s|m|h|d)(?:ec(?:ond)?|in(?:ute)?|(?:ou)?r|ay)?s?", text.strip().lower()
    )
    if not found:
        raise ValueError(f"{text[:40]!r} is not a number with a unit, such as 30m, 6h or 1d")
    return timedelta(seconds=float(found[1]) * _SECONDS[found[2]])


def written_interval(interval: timedelta) -> str:
    seconds = interval.total_seconds()
    whole = (f"{seconds // size:.0f}{unit}" for unit, size in _SECONDS.items() if seconds % size == 0)
    return next(whole, f"{seconds}s")
