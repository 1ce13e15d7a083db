"""The currency and period that an amount leaves unsaid, where they are beyond doubt, and its yearly value."""

import re
from decimal import Decimal

from importer.normalise.places.gazetteer import countries

# 40 hours and 5 days a week, for 52 weeks.
TIMES_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}

# For each currency, an amount that is too large to be a month's pay. It also gives the currency's scale.
# These are not exchange rates: a listing must not change when the rates are replaced.
_CLEARLY_YEARLY = {
    "EUR": 20_000, "GBP": 20_000, "USD": 25_000, "CAD": 25_000, "AUD": 30_000, "NZD": 30_000, "CHF": 35_000,
    "SGD": 36_000, "PLN": 100_000, "RON": 100_000, "BRL": 100_000, "ILS": 120_000, "MYR": 60_000, "AED": 150_000,
    "DKK": 200_000, "SEK": 250_000, "NOK": 250_000, "CNY": 200_000, "HKD": 300_000, "ZAR": 300_000,
    "MXN": 400_000, "CZK": 500_000, "INR": 600_000, "PHP": 600_000, "TWD": 600_000, "JPY": 2_500_000,
    "HUF": 6_000_000, "KRW": 25_000_000, "CLP": 15_000_000, "COP": 60_000_000, "ARS": 30_000_000,
}  # fmt: skip
# For a "$" or a bare number in no known country.
_CLEARLY_YEARLY_ELSEWHERE = 40_000
# Amounts that can only be for an hour. Larger ones could be a day's, or thousands a year.
_CLEARLY_HOURLY = {
    "$": (7, 60),
    "USD": (7, 60),
    "CAD": (12, 60),
    "AUD": (15, 60),
    "NZD": (15, 60),
    "GBP": (7, 25),
    "EUR": (9, 25),
}
# Pay for each period lies between these multiples of the currency's scale.
_PLAUSIBLE = {
    "hour": (1 / 10_000, 1 / 10), "day": (1 / 1000, 1 / 2), "week": (1 / 300, 1), "month": (1 / 150, 5),
    "year": (1 / 8, 100), None: (1 / 150, 100),
}  # fmt: skip

_LARGEST_STORED = 10**12 - 1

PESOS = ("MXN", "ARS", "CLP", "COP")
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BSD BBD BMD JMD TTD KYD FJD NAD XCD BZD GYD MXN ARS CLP COP UYU DOP"
_SHARED_SIGNS = {
    "$": _DOLLARS, "dollars": _DOLLARS, "¥": "JPY CNY", "元": "CNY TWD", "kr": "SEK NOK DKK ISK",
    "rs": "INR PKR LKR NPR", "rs.": "INR PKR LKR NPR",
}  # fmt: skip
_WRITTEN_WITH = {(code, sign) for sign, codes in _SHARED_SIGNS.items() for code in codes.split()}
_UNLISTED_PERIODS = {
    26: re.compile(r"(?i)\bbi[- _]?week|fortnight|(?:every|per) (?:two|2|other) weeks?"),
    24: re.compile(r"(?i)\bsemi[- _]?month|twice (?:a|per) month"),
}
_OTHER_UNIT = re.compile(r"(?i)\+? ?(?:/ ?|per |each |a )(?!usd|cad)[a-z]++(?!:)")


def currency_of_sign(
    sign: str | None, country: str | None, amount: Decimal, period: str | None
) -> str | None:
    """What "$" or "kr" means in a country. None if the country's currency has another sign."""
    currency = local_currency(country)
    if not currency or not is_written_with(currency, sign):
        return None
    # Adverts in Mexico or Chile also write "$" for US dollars, which as pesos would be no living.
    if currency in PESOS:
        a_year = float(amount) * TIMES_A_YEAR[period or "month"]
        if a_year < _CLEARLY_YEARLY[currency] / (2.5 if period == "year" else 6):
            return None
    return currency


def is_written_with(currency: str | None, sign: str | None) -> bool:
    return (currency, sign) in _WRITTEN_WITH


def local_currency(country: str | None) -> str | None:
    facts = countries().get(country or "")
    return facts.currency if facts else None


def period_of_amounts(low: Decimal, high: Decimal, currency: str | None) -> str | None:
    """A year or an hour, where no other period is believable. The currency "$" is a dollar of some sort."""
    yearly = _CLEARLY_YEARLY.get(currency) if currency not in (None, "$") else _CLEARLY_YEARLY_ELSEWHERE
    if yearly and yearly <= high <= 60 * yearly and low * 5 >= yearly * 3:
        return "year"
    least, most = _CLEARLY_HOURLY.get(currency or "", (0, 0))
    return "hour" if least <= low and high <= most else None


def is_plausible(low: Decimal, high: Decimal, currency: str | None, period: str | None) -> bool:
    """False for an amount that nobody is paid for the period, and for a range too wide to be one job's."""
    if high > 12 * low:
        return False
    scale = _CLEARLY_YEARLY.get(currency or "USD")
    least, most = _PLAUSIBLE[period]
    return scale is None or (least * scale <= low and high <= most * scale)


def is_a_living(amount: Decimal, currency: str | None, period: str) -> bool:
    """Too much to be a perk."""
    return 2 * amount * TIMES_A_YEAR[period] >= _CLEARLY_YEARLY.get(currency or "USD", 0)


def yearly(amount: Decimal | None, times_a_year: int | None, currency: str | None) -> Decimal | None:
    """None where a feed's period cannot be right, as with 75 dollars a year or 90,000 an hour."""
    if not (amount and times_a_year):
        return None
    scale = _CLEARLY_YEARLY.get(currency or "")
    least, most = (scale // 50, scale * 400) if scale else (0, _LARGEST_STORED)
    a_year = amount * times_a_year
    return a_year if least <= a_year <= most else None


def payments_a_year(text: str) -> int | None:
    """For a period that listings have no name for: 26 for "biweekly", and 24 for "semi-monthly"."""
    return next((times for times, pattern in _UNLISTED_PERIODS.items() if pattern.search(text)), None)


def names_other_unit(after_amount: str) -> bool:
    """As in "$40 per visit". The size of such an amount says nothing of its period."""
    return bool(_OTHER_UNIT.match(after_amount))
