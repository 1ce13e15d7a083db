"""A salary as a range, a currency and a period, from a feed's salary fields. Nothing is guessed here."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from importer.normalise.pay import money
from importer.normalise.pay.figures import figures


class Salary(NamedTuple):
    minimum: Decimal | None = None
    maximum: Decimal | None = None
    currency: str | None = None
    period: str | None = None


_EXTRA = re.compile(r"\W*(?:sign|bonus|equity|relocation|referral|stipend)", re.IGNORECASE)


def read_salary(text: str | None, minimum: str, maximum: str, currency: str, period: str) -> Salary:
    """The fields win, and the text fills what they leave out."""
    if not (text or minimum or maximum):
        return Salary()
    return _read(text or "", minimum[:50], maximum[:50], currency[:50], period[:50])


def parse_salary(text: str) -> Salary:
    """The first figure or range in a salary text that is plainly money."""
    for figure in figures(text):
        if not _EXTRA.match(figure.after):
            if not figure.low and not figure.high:
                break
            return Salary(figure.low, figure.high, figure.currency, figure.period)
    return Salary()


@lru_cache(maxsize=4096)
def _read(text: str, minimum: str, maximum: str, currency: str, period: str) -> Salary:
    low, high, said = _parse_field(minimum), _parse_field(maximum), parse_salary(text)
    amounts = (low.minimum or low.maximum, high.maximum or high.minimum)
    least, most = amounts if any(amounts) else (said.minimum, said.maximum)
    if not least and not most:
        return Salary()
    if least and most and least > most:
        least, most = most, least
    code = money.currency(normalize("NFKC", currency).strip(" .").upper())
    code = code or low.currency or high.currency or said.currency
    per = money.period_named(normalize("NFKC", period)) or low.period or high.period or said.period
    # "15.125 an hour" could be 15 dollars on a pay scale, or 15 thousand pesos.
    if per == "hour" and re.search(r"\d\.\d{3}\b", f"{minimum} {maximum}" if any(amounts) else text):
        return Salary()
    return Salary(least, most, code, per)


def _parse_field(value: str) -> Salary:
    # Spreadsheets, and Java, write large numbers with an exponent.
    if re.fullmatch(r"\d(?:\.\d+)?[eE]\+?\d\d?", value):
        value = f"{Decimal(value):.2f}"
    return parse_salary(value)
