"""The parts of a salary: amounts, currencies and periods."""

import re
from decimal import Decimal
from functools import lru_cache

NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d\d?)?|\d+(?:[.,]\d+)*"
MULTIPLIERS = {
    "k": 1000,
    "m": 10**6,
    "mn": 10**6,
    "million": 10**6,
    "lakh": 10**5,
    "lakhs": 10**5,
    "lpa": 10**5,
}
# "$", "¥" and "kr" are each the sign of several currencies, so they name none.
SIGNS = {
    "us$": "USD", "ca$": "CAD", "c$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "hk$": "HKD",
    "sg$": "SGD", "s$": "SGD", "mx$": "MXN", "r$": "BRL", "€": "EUR", "euros": "EUR", "euro": "EUR",
    "£": "GBP", "₹": "INR", "zł": "PLN", "kč": "CZK", "₪": "ILS", "₩": "KRW", "₽": "RUB", "₺": "TRY",
    "₴": "UAH", "₦": "NGN", "₱": "PHP", "円": "JPY", "$": None, "¥": None, "kr": None,
}  # fmt: skip
# Codes are words too ("all", "top", "try"), so only these count in lower case.
_LOWER_CASE_CODES = {
    "usd",
    "eur",
    "gbp",
    "chf",
    "pln",
    "cad",
    "aud",
    "nzd",
    "inr",
    "sek",
    "nok",
    "dkk",
    "czk",
}
_LARGEST = Decimal(10) ** 12

_UNITS = {
    "hour": "hours?|hrs?|h|stunde|std|heure|hora|uur|godz|timme",
    "day": "day|d|tag|jour|día|dag",
    "week": "week|wk|woche|semaine|semana",
    "month": "month|mth|mo|monat|mois|mes|mês|maand|mies|miesiąc|måned|månad",
    "year": "year|yr|y|annum|jahr|an|année|año|ano|jaar|rok|år",
}
_ADVERBS = {
    "hour": r"hourly|p[./]?h|stündlich",
    "day": r"daily|day rate|p[./]?d|per diem",
    "week": r"weekly|p[./]?w|wöchentlich",
    "month": r"monthly|pcm|p[./]m|monatlich|miesięcznie|mensuels?|mensual(?:es)?",
    "year": r"yearly|annual(?:ly|ized)?|p[./]? ?a|lpa|jährlich|annuels?|anual(?:es)?",
}
_PERIOD = re.compile(
    "|".join(
        rf"(?P<{period}>(?:/ ?|\b(?:per|an?|pro|par|por|al|im|each) )(?:{units})\b"
        rf"|(?<![^\W\d])(?<!bi[- ])(?<!semi[- ])(?:{_ADVERBS[period]})\b)"
        for period, units in _UNITS.items()
    ),
    re.IGNORECASE,
)


def amount(digits: str, multiplier: str | None = None) -> Decimal | None:
    """None for zero, which feeds use for "unknown", and for more than a column can hold."""
    if len(digits) > 30:
        return None
    if re.fullmatch(r"\d+(?:\.\d\d?)?|(?:\d{4,}|0)\.\d+", digits):
        value: Decimal | None = Decimal(digits)
    else:
        from price_parser.parser import parse_number

        value = parse_number(re.sub("['’]", "", digits))
    if value is None:
        return None
    value *= MULTIPLIERS.get((multiplier or "").lower(), 1)
    return round(value, 2) if Decimal("0.01") <= value <= _LARGEST - 1 else None


@lru_cache(maxsize=512)
def currency(mark: str) -> str | None:
    """The ISO 4217 code that a code or a sign stands for."""
    if mark.lower() in SIGNS:
        return SIGNS[mark.lower()]
    if mark.lower() in _LOWER_CASE_CODES:
        return mark.upper()
    if not re.fullmatch("[A-Z]{3}", mark):
        return None
    from babel.numbers import is_currency

    return mark if is_currency(mark) else None


def period_in(text: str) -> str | None:
    found = _PERIOD.search(text)
    return found.lastgroup if found else None


def starts_with_period(text: str) -> bool:
    return bool(_PERIOD.match(text.lstrip()))


def period_named(value: str) -> str | None:
    """The period in a field of its own: "YEAR", "yearly", "1 YEAR" or "per-year-salary"."""
    words = re.sub(r"[\W_]+", " ", value).strip().removeprefix("1 ")
    return period_in(f"per {words}") or period_in(value)
