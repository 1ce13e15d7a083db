"""Dates that name their month in another language than English, such as "3 janvier 2026"."""

import re
import unicodedata
from functools import cache

_LANGUAGES = "en fr de de_AT es pt it nl ca sv da nb fi pl cs sk hu ro tr el ru uk bg id"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?!\d)(?:\.?(?:er|o|°)\b|°)?"
_MONTH = r"(?P<month>[^\W\d]{3,})"
_YEAR = r"(?P<year>\d{4})"
_BETWEEN = r"[ .,/-]*(?:del? |d['’])?"
_ORDERS = (
    re.compile(_BETWEEN.join((_DAY, _MONTH, _YEAR))),
    re.compile(_BETWEEN.join((_YEAR, _MONTH, _DAY))),
    # WordPress translates the name, and keeps the American order.
    re.compile(_BETWEEN.join((_MONTH, _DAY, _YEAR))),
    re.compile(rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]"),
)
_TIME = re.compile(r"(\d\d?) ?[:h.] ?(\d\d)(:\d\d)?( ?[+-]\d\d:?\d\d| (?!uhr|uur)[a-z]{2,4}\b)?")


def in_numbers(text: str) -> str | None:
    """The text as "2026-01-03 14:30", or None if it has no such date."""
    text = _folded(text)
    for order in _ORDERS:
        if not (found := order.search(text)):
            continue
        month = int(found["month"]) if found["month"].isdecimal() else _months().get(found["month"])
        before, after = text[: found.start()], text[found.end() :]
        clock = _TIME.search(after)
        # Any other number makes it a range, or something that is not one day.
        if month and month <= 12 and not re.search(r"\d", before + _TIME.sub("", after, count=1)):
            day = f"{found['year']}-{month:02}-{found['day']:0>2}"
            return f"{day} {clock[1]}:{clock[2]}{clock[3] or ''}{(clock[4] or '').upper()}" if clock else day
    return None


@cache
def _months() -> dict[str, int]:
    """Each name and abbreviation in the Unicode CLDR, but for those that mean two months in two languages."""
    from babel import Locale

    meanings: dict[str, set[int]] = {}
    for language in _LANGUAGES.split():
        for widths in Locale.parse(language).months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                meanings.setdefault(_folded(name).strip("."), set()).add(number)
    # Germans write "Maerz" where they have no umlaut, and abbreviate it as "Mrz".
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1} | {
        "maerz": 3,
        "mrz": 3,
    }


def _folded(text: str) -> str:
    without_accents = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", without_accents)
