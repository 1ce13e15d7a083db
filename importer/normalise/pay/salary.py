"""A salary as a range, a currency and a period, from fields or from text. Nothing is guessed."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from importer.normalise.pay import money


class Salary(NamedTuple):
    minimum: Decimal | None = None
    maximum: Decimal | None = None
    currency: str | None = None
    period: str | None = None


_SIGNS = "|".join(rf"(?<![a-z]){re.escape(s)}" if s[0].isalpha() else re.escape(s) for s in money.SIGNS)
_WORDS = "(?:and|bis|per|pro|par|por|tot|for|net|pcm|lpa|ote|doe|max|min|pay|day|top|all[ -]in)"
_MARK = rf"(?:{_SIGNS}|(?<![a-z])(?!{_WORDS})[a-z]{{3}})(?![a-z])"


def _figure(name: str) -> str:
    return (
        rf"(?:{_MARK} ?){{0,2}}(?<![\d.,])(?P<{name}>(?>{money.NUMBER}))(?! ?%)(?:[.,]-(?![\d$€£]))?"
        rf"(?: ?(?P<{name}_times>{'|'.join(money.MULTIPLIERS)})(?![a-z&]))?(?: ?{_MARK}){{0,2}}"
    )


_RANGE = re.compile(
    rf"{_figure('low')}(?:(?: ?(?:/ ?|per |an? )[a-z]+\.?)? ?"
    rf"(?:[-‐‑‒–—−~]+|to|and|bis|tot|à|a) ?{_figure('high')})?",
    re.IGNORECASE,
)
_MARKS = re.compile(_MARK, re.IGNORECASE)
_CEILING = re.compile(r"(?:\b(?:up ?to|max(?:imum)?|under|bis(?: zu)?|jusqu.à|hasta)|<)\W*$", re.IGNORECASE)
_FLOOR = re.compile(
    r"(?:\b(?:from|min(?:imum)?|at least|over|start(?:ing|s)(?: at)?|ab|desde|à partir de)|>)\W*$",
    re.IGNORECASE,
)
# What follows these is about something else: "£30,000, 37 hours per week" or "$80k plus annual bonus".
_ASIDE = re.compile(r"[\d+;•|&]|\b(?:plus|with|and|paid|bonus|hours|days)\b", re.IGNORECASE)
_NOT_PAY = re.compile(r"\b40[13] ?\(?[kb]\b\)?", re.IGNORECASE)
_EXTRA = re.compile(r"\W*(?:sign|bonus|equity|relocation|referral|stipend)", re.IGNORECASE)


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
    # "15.125 an hour" is 15 dollars on a pay scale, and 15 thousand pesos.
    if per == "hour" and re.search(r"\d\.\d{3}\b", f"{minimum} {maximum}" if any(amounts) else text):
        return Salary()
    return Salary(least, most, code, per)


def read_salary(text: str | None, minimum: str, maximum: str, currency: str, period: str) -> Salary:
    """The fields win, and the text fills what they leave out."""
    if not (text or minimum or maximum):
        return Salary()
    return _read(text or "", minimum[:50], maximum[:50], currency[:50], period[:50])


def parse_salary(text: str) -> Salary:
    """The first figure or range in the text that is plainly money."""
    text = _NOT_PAY.sub("", " ".join(normalize("NFKC", text).split()))
    for found in _RANGE.finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        marks = [m for m in _MARKS.findall(found[0]) if m.lower() in money.SIGNS or money.currency(m)]
        is_money = marks or found["low_times"] or found["high_times"] or money.starts_with_period(after)
        is_alone = not re.search(r"[^\W\d]", _FLOOR.sub("", _CEILING.sub("", before)) + found[0] + after)
        if (is_money or is_alone or _is_grouped(found, after)) and not _EXTRA.match(after):
            low, high = _amounts(found)
            if high is None and _CEILING.search(before):
                low, high = None, low
            elif high is None and not (_FLOOR.search(before) or re.match(r"\+(?! ?[a-zA-Z])|\+ ?per", after)):
                high = low
            if not low and not high:
                return Salary()
            nearby = _ASIDE.split(after.lstrip("+"), maxsplit=1)[0]
            period = money.period_in(found[0] + nearby) or money.period_in(_ASIDE.split(before)[-1])
            codes = {money.currency(mark) for mark in marks or ()} - {None}
            codes = codes or {money.currency(m) for m in _MARKS.findall(nearby)} - {None}
            return Salary(low, high, codes.pop() if len(codes) == 1 else None, period)
    return Salary()


def _parse_field(value: str) -> Salary:
    # Spreadsheets, and Java, write large numbers with an exponent.
    if re.fullmatch(r"\d(?:\.\d+)?[eE]\+?\d\d?", value):
        value = f"{Decimal(value):.2f}"
    return parse_salary(value)


def _is_grouped(found: re.Match[str], after: str) -> bool:
    """As in "50,000 to 60,000 gross": grouped thousands, unlike a year, a grade or a count of hours."""
    return bool(re.fullmatch(r"\d{1,3}(?:[., ]\d{3})+|\d{5,6}", found["low"])) and not after.startswith("/")


def _amounts(found: re.Match[str]) -> tuple[Decimal | None, Decimal | None]:
    low = money.amount(found["low"], found["low_times"])
    high = money.amount(found["high"], found["high_times"]) if found["high"] else None
    if low and high:
        # In "120-150k", the k belongs to both.
        scaled = money.amount(found["low"], found["low_times"] or found["high_times"])
        if scaled and scaled <= high:
            low = scaled
        if high < low:
            high = money.amount(found["high"], found["high_times"] or found["low_times"])
        if high and high < low:
            high = None
    return low, high
