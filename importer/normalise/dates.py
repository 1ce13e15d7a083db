"""Dates as feeds write them, read into UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone

from importer.normalise.monthnames import in_numbers

_YEARS = range(1990, 2200)
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS = {name: f"{number:02}" for number, name in enumerate(_MONTH_NAMES, 1)}
_ZONE_HOURS = {
    "UT": 0, "UTC": 0, "GMT": 0, "Z": 0, "WET": 0,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "AST": -4, "ADT": -3, "NST": -3.5, "NDT": -2.5, "BRT": -3,
    "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "SAST": 2, "IST": 5.5, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_ZONES = {name: timezone(timedelta(hours=hours)) for name, hours in _ZONE_HOURS.items()}

_RFC_822 = re.compile(
    r"(?:\w+, )?(\d\d?) ([A-Za-z]{3}) (\d{4}) (\d\d:\d\d(?::\d\d)?) ([+-]\d\d:?\d\d|[A-Z]+)"
)
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
# Microsoft's JSON gives milliseconds in UTC. The offset only says where the server is.
_MICROSOFT = re.compile(r"\\?/Date\((\d{12,13})(?:[+-]\d{4})?\)\\?/")
# A spreadsheet counts days from the last but one of 1899, and a time as a fraction of a day.
_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,](\d+))?")
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_TIME_OF_DAY = re.compile(r"\d[:T]\d|\d ?(?:h|[ap]\.?m)(?![a-z])|\d{9}", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{2,4})\b")
# JavaScript ends a date with the zone's name in words.
_COMMENT = re.compile(r" \([^()]{6,}\)$")
# dateutil takes "GMT+2" the POSIX way, as two hours behind.
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")


def parse_date(text: str, date_format: str | None = None) -> datetime | None:
    """None unless the text names one day without doubt. A time with no zone is taken as UTC."""
    if not text or len(text) > 100:
        return None
    try:
        moment = _parse(" ".join(text.split()), date_format)
        if moment is None or moment.year not in _YEARS:
            return None
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return moment.replace(microsecond=0) if moment.microsecond else moment
    except (ValueError, ArithmeticError):
        return None


def parse_expiry(text: str, date_format: str | None = None) -> datetime | None:
    """Like `parse_date`, but a day with no time lasts until its last second, in UTC."""
    moment = parse_date(text, date_format)
    if moment is None or moment.time() != time.min or _TIME_OF_DAY.search(text):
        return moment
    return moment.replace(hour=23, minute=59, second=59)


def _parse(text: str, date_format: str | None) -> datetime | None:
    if date_format:
        with suppress(ValueError):
            return datetime.strptime(text, date_format)  # noqa: DTZ007
    if (found := _RFC_822.fullmatch(text)) and (month := _MONTHS.get(found[2].lower())):
        day, _, year, clock, zone = found.groups()
        moment = f"{year}-{month}-{day.zfill(2)}T{clock}"
        if zone.isalpha():
            return datetime.fromisoformat(moment).replace(tzinfo=_ZONES.get(zone))
        return datetime.fromisoformat(moment + zone)
    if counted := _parse_number(text):
        return counted
    with suppress(ValueError):
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    with suppress(ValueError):
        return _parse_loosely(text)
    rewritten = in_numbers(text)
    return _parse_loosely(rewritten) if rewritten else None


def _parse_number(text: str) -> datetime | None:
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if found := _MICROSOFT.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]) // 1000, UTC)
    if found := _SERIAL.fullmatch(text):
        return _DAY_ZERO + timedelta(days=int(found[1]), seconds=round(float(f"0.{found[2] or 0}") * 86_400))
    return None


def _parse_loosely(text: str) -> datetime | None:
    from dateutil import parser

    day_first = False
    if found := _DAY_AND_MONTH.search(text):
        first, second = int(found[1]), int(found[3])
        # Dates written with dots put the day first everywhere. 01/02/2026 could be either.
        day_first = found[2] == "." or first > 12
        # A date such as 26-06-10 could start with its year.
        if found[2] == "-" and len(found[4]) == 2:
            return None
        if not day_first and second <= 12 and first != second:
            return None
    # dateutil fills in what is missing from a default. Under two defaults, only a whole date reads the same.
    one, other = (
        parser.parse(
            _ZONE_BEFORE_OFFSET.sub(" ", _COMMENT.sub("", text)),
            default=datetime(year, month, month),  # noqa: DTZ001
            dayfirst=day_first,
            tzinfos=lambda name, offset: _ZONES.get(name) if offset is None else offset,
        )
        for year, month in ((2000, 1), (2004, 3))
    )
    return one if one == other else None
