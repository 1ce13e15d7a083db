"""Reads the values in a `where` text. Each function raises ValueError with advice for the user."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from importer.search.errors import quoted, suggestion

_AMOUNT = re.compile(
    r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(\.\d{1,6})?(k)?\s*([a-z]{3})?", re.ASCII | re.IGNORECASE
)
_DURATION = re.compile(r"(\d{1,5})([hdwy])", re.ASCII | re.IGNORECASE)
_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "y": 365 * 24}
_LONGEST_DURATION = timedelta(days=200 * 365)
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Term:
    """A value as it was typed. It is cut into `pieces` at each * that is neither quoted nor escaped."""

    pieces: tuple[str, ...]

    @property
    def text(self) -> str:
        """The value, for a field that takes no wildcard."""
        if len(self.pieces) > 1:
            raise ValueError("this field takes a whole value, with no *.")
        return self.pieces[0]

    def like_pattern(self) -> str:
        return "%".join(re.sub(r"[\\%_]", r"\\\g<0>", piece) for piece in self.pieces)


def choice(text: str, choices: tuple[str, ...]) -> str:
    """Case, hyphens and spaces do not matter, so `fulltime` and `on-site` are understood."""

    def letters(spelling: str) -> str:
        return re.sub(r"[-_\s]", "", spelling.lower())

    for each in choices:
        if letters(each) == letters(text):
            return each
    raise ValueError(f"{quoted(text)} is not one of {', '.join(choices)}.{suggestion(text, choices)}")


def flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise ValueError(f"{quoted(text)} is neither true nor false.")
    return _FLAGS[text.lower()]


def amount_and_currency(text: str) -> tuple[Decimal, str]:
    if not (found := _AMOUNT.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not an amount such as 120000, 120k or 17.50.")
    whole, fraction, thousands, currency = found.groups("")
    if len(fraction) == 4 and not thousands and len(whole) <= 3 and int(whole):
        raise ValueError(f"{quoted(text)} could be thousands or a fraction. Write thousands with no point.")
    return Decimal(whole.replace(",", "") + fraction) * (1000 if thousands else 1), currency


def amount(text: str) -> Decimal:
    number, currency = amount_and_currency(text)
    if currency:
        raise ValueError("only yearlySalary converts currencies. Give a bare amount, and add salaryCurrency.")
    return number


def duration(text: str) -> timedelta:
    if not (found := _DURATION.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a length of time such as 12h, 30d, 2w or 1y.")
    return min(timedelta(hours=int(found[1]) * _HOURS[found[2].lower()]), _LONGEST_DURATION)


def offset_from_now(text: str) -> timedelta | None:
    """For `now`, `now-7d` and `now+7d`. Any other text gives None."""
    if not (found := re.fullmatch("now(?:([-+])(.*))?", text, re.IGNORECASE)):
        return None
    return duration(found[2]) * (1 if found[1] == "+" else -1) if found[1] else timedelta()


def time_span(text: str) -> tuple[datetime, datetime]:
    """The first and the last instant of a day, or one time twice. It is in UTC unless it has an offset."""
    try:
        if len(text) <= len("2026-01-31"):
            day = date.fromisoformat(text)
            return datetime.combine(day, time.min, UTC), datetime.combine(day, time.max, UTC)
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (OverflowError, ValueError):
        raise ValueError(
            f"{quoted(text)} is not a time such as 2026-01-31, 2026-01-31T09:00 or now-7d."
        ) from None
    return moment, moment
