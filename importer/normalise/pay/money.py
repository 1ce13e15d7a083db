"""The parts of a salary: amounts, currencies and periods."""

import re
from decimal import Decimal
from functools import lru_cache

NUMBER = r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d\d?)?|\d+(?:[.,]\d+)*"
MULTIPLIERS = {
    "k": 1000, "m": 10**6, "mn": 10**6, "million": 10**6,
    "lakh": 10**5, "lakhs": 10**5, "lac": 10**5, "lacs": 10**5, "lpa": 10**5, "crore": 10**7,
    "万": 10**4, "萬": 10**4, "만": 10**4,
}  # fmt: skip
# Several currencies share "$", "¥" and "kr", so these name none. `units` settles them by the country.
SIGNS = {
    "us$": "USD", "ca$": "CAD", "c$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "hk$": "HKD",
    "sg$": "SGD", "s$": "SGD", "mx$": "MXN", "r$": "BRL", "€": "EUR", "euros": "EUR", "euro": "EUR",
    "£": "GBP", "₹": "INR", "zł": "PLN", "kč": "CZK", "₪": "ILS", "₩": "KRW", "₽": "RUB", "₺": "TRY",
    "₴": "UAH", "₦": "NGN", "₱": "PHP", "円": "JPY", "원": "KRW", "nt$": "TWD", "cad$": "CAD", "usd$": "USD",
    "$": None, "¥": None, "kr": None, "元": None, "rs.": None, "rs": None, "dollars": None,
}  # fmt: skip
# Codes are words too ("all", "top", "try"), so only these count in lower case.
_LOWER_CASE_CODES = {
    "usd", "eur", "gbp", "chf", "pln", "cad", "aud", "nzd", "inr", "sek", "nok", "dkk", "czk",
}  # fmt: skip
_POINT_IS_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d\d?)?|(?:\d{4,}|0)\.\d+")
_LARGEST = Decimal(10) ** 12

_UNITS = {
    "hour": "hours?|hrs?|h|stunde|std|heure|hora|ora|uur|godz|timme",
    "day": "day|d|tag|jour|día|dag",
    "week": "week|wk|woche|semaine|semana",
    "month": "month|mth|mo|monat|mois|mes|mês|mese|maand|mies|miesiąc|måned|månad",
    "year": "year|yr|y|annum|jahr|an|année|año|anno|ano|jaar|rok|år",
}
_ADVERBS = {
    "hour": r"hourly|(?<=\d) ?hr|p[./]?h|stündlich|stundenlohn|horaire|uurloon",
    "day": r"daily|day rate|p[./]?d|per diem|tagessatz|tjm",
    "week": r"weekly|p[./]?w|wöchentlich",
    "month": r"monthly|pcm|p[./]m|monatlich|miesięcznie|mensuels?|mensual(?:es)?|mensal|mensais|mensil[ei]"
    r"|monats(?:brutto)?(?:gehalt|lohn)|maandsalaris|månadslön",
    "year": r"yearly|annual(?:ly|ized)?|p[./]? ?a|lpa|jährlich|annuels?|anual(?:es)?|annu[ioa]|ral"
    r"|(?:brutto)?jahres(?:brutto|ziel)?gehalt|jaarsalaris|rocznie",
}
# Japanese, Chinese and Korean put no spaces around a word.
_UNSPACED = {
    "hour": "時給|时薪|時薪|시급",
    "day": "日給|日薪|일급",
    "week": "週給|周薪|주급",
    "month": "月給|月収|月額|月薪|월급|/ ?月",
    "year": "年収|年俸|年薪|연봉|/ ?年",
}
_PERIODS = "|".join(
    rf"(?P<{period}>(?:/ ?|\b(?:per|an?|pro|par|por|al|im|each|de l|all)[ '’])(?:{units})\b"
    rf"|(?<![^\W\d])(?<!bi[- ])(?<!semi[- ])(?:{_ADVERBS[period]})\b|{_UNSPACED[period]})"
    for period, units in _UNITS.items()
)
# Its first step skips the places where no period can start: a digit, and the inside or the end of a word.
_PERIOD = re.compile(rf"(?!\d|(?<=[a-z])[a-z ])(?:{_PERIODS})", re.IGNORECASE)


def amount(digits: str, multiplier: str | None = None) -> Decimal | None:
    """None for zero, which feeds use for "unknown", and for more than a column can hold."""
    if len(digits) > 30:
        return None
    if _POINT_IS_DECIMAL.fullmatch(digits):
        value: Decimal | None = Decimal(digits.replace(",", ""))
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
    """The first period that the text names."""
    found = _PERIOD.search(text)
    return found.lastgroup if found else None


def last_period_in(text: str) -> str | None:
    return next((found.lastgroup for found in reversed(list(_PERIOD.finditer(text)))), None)


def starts_with_period(text: str) -> bool:
    return bool(_PERIOD.match(text.lstrip()))


def period_named(value: str) -> str | None:
    """The period in a field of its own: "YEAR", "yearly", "1 YEAR" or "per-year-salary"."""
    words = re.sub(r"[\W_]+", " ", value).strip().removeprefix("1 ")
    return period_in(f"per {words}") or period_in(value)
