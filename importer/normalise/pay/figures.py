"""Finds the amounts and ranges in a text, each with its currency and period. It does not judge what they are."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from importer.normalise.pay import money


class Figure(NamedTuple):
    """An amount or a range. "Up to 50k" has no low, and "from 50k" no high."""

    low: Decimal | None
    high: Decimal | None
    currency: str | None
    period: str | None
    # A sign that several currencies share, such as "$", in lower case.
    sign: str | None
    # The text on each side, as far as it can bear on the amount.
    before: str
    after: str


_LETTERED_SIGNS = "|".join(re.escape(sign) for sign in money.SIGNS if "a" <= sign[0] <= "z")
_OTHER_SIGNS = "|".join(re.escape(sign) for sign in money.SIGNS if not "a" <= sign[0] <= "z")
_NOT_CODES = "(?:and|bis|per|pro|par|por|tot|for|net|pcm|lpa|lac|ote|doe|max|min|pay|day|top|all[ -]in)"
_MARK = rf"(?:{_OTHER_SIGNS}|(?<![a-z])(?:{_LETTERED_SIGNS}|(?!{_NOT_CODES})[a-z]{{3}}))(?![a-z])"


def _amount(name: str) -> str:
    return (
        rf"(?:{_MARK} ?){{0,2}}(?<![\d.,])(?P<{name}>(?>{money.NUMBER}))(?! ?%)(?:[.,]-(?![\d$€£]))?"
        rf"(?: ?(?P<{name}_times>{'|'.join(money.MULTIPLIERS)})(?![a-z&]))?(?: ?{_MARK}){{0,2}}"
    )


@cache
def _range() -> re.Pattern[str]:
    """Compiled when it is first needed, since that takes longer than many a command."""
    joiner = rf"[-‐‑‒–—−~〜]+|to|and(?!{_SECOND_SUM})|bis|und|tot|en|et|à|a|y|e|do|から"
    period = r" ?(?:/ ?|per |an? )[a-z]+\.?"
    return re.compile(rf"{_amount('low')}(?:(?:{period})? ?(?:{joiner}) ?{_amount('high')})?", re.IGNORECASE)


# "$70k and $90k in stock" is no range.
_SECOND_SUM = r" \S{1,15} (?:in |of )?(?:stock|shares|equity|bonus|commission|variable|sign)"
_MARKS = re.compile(_MARK, re.IGNORECASE)
# The most that two marks and their spaces take up before the digits.
_MARKS_LENGTH = 12
_LAST_WORD = re.compile(r" (?!lpa|lac)([a-z]{3})$", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d]")
_GROUPED = re.compile(r"\d{1,3}(?:[., ]\d{3})+|\d{5,6}")
_CEILING = re.compile(
    r"(?:\b(?:up ?to|max(?:imum)?(?: of)?|under|bis(?: zu)?|jusqu.à|hasta|até)|<)\W*$", re.IGNORECASE
)
_FLOOR = re.compile(
    r"(?:\b(?:from|min(?:imum)?(?: of)?|at least|over|start(?:ing|s| at)(?: at)?|ab|mindestens|vanaf|desde"
    r"|[àa] partir de)|>)\W*$",
    re.IGNORECASE,
)
_OPEN_ENDED = re.compile(r"\+(?! ?[a-zA-Z])|\+ ?(?:per|salary|base|annual|a year)|[~〜]|以上")
# What follows these is about something else: "£30,000, 37 hours per week" or "$80k plus annual bonus".
_ASIDE = re.compile(r"[\d+;•|&。]|(?<=\w\w)\. |\b(?:plus|with|and|paid|bonus|hours|days)\b", re.IGNORECASE)
_NOT_AN_END = re.compile(r"(?i)k? ?(?:h(?:ou)?rs|days|weeks|months|bonus|sign)")
_PENSION_PLAN = re.compile(r"(?<![$€£])\b40[13] ?\(?[kb]\b\)?", re.IGNORECASE)
# "25万5000円" is 255,000 yen.
_TEN_THOUSANDS = re.compile(r"(?<![\d.,])(\d{1,6})万(\d,?\d{3})(?!\d)")
_INDIAN_MULTIPLIERS = ("lpa", "lac", "lacs")


def figures(text: str) -> Iterator[Figure]:
    """The numbers that look like money: by a currency, a "k", a period after them or their grouped thousands."""
    text = " ".join(normalize("NFKC", text).split())
    if "40" in text:
        text = _PENSION_PLAN.sub("", text)
    if "万" in text:
        text = _TEN_THOUSANDS.sub(lambda found: found[1] + found[2].replace(",", ""), text)
    position = 0
    # The pattern is slow to fail, so it is tried only near a digit.
    while digit := _DIGIT.search(text, position):
        found = _range().search(text, max(position, digit.start() - _MARKS_LENGTH))
        if not found:
            return
        # Any three letters may be a currency's code. Those that are not belong to the text: "$2M ARR".
        word = _LAST_WORD.search(found[0])
        end = found.end() - (len(word[0]) if word and not _is_currency(word[1]) else 0)
        if figure := _figure(found, text[: found.start()], text[end:]):
            yield figure
        position = found.end()


def _figure(found: re.Match[str], before: str, after: str) -> Figure | None:
    marks = [mark.lower() for mark in _MARKS.findall(found[0]) if _is_currency(mark)]
    multiplier = (found["high_times"] or found["low_times"] or "").lower()
    if not (marks or multiplier or money.starts_with_period(after) or _is_bare_amount(found, before, after)):
        return None
    low, high = _amounts(found)
    if high is None and _CEILING.search(before[-20:]):
        low, high = None, low
    elif high is None and not (_FLOOR.search(before[-20:]) or _OPEN_ENDED.match(after)):
        high = low
    nearby = _ASIDE.split(after[:60].lstrip("+"), maxsplit=1)[0]
    codes = {money.currency(mark.upper()) for mark in marks} - {None}
    codes = codes or {money.currency(mark) for mark in _MARKS.findall(nearby)} - {None}
    if not codes and multiplier in _INDIAN_MULTIPLIERS:
        codes = {"INR"}
    period = money.period_in(found[0] + nearby) or money.last_period_in(_ASIDE.split(before[-100:])[-1])
    sign = next((mark for mark in marks if not money.currency(mark.upper())), None)
    return Figure(
        low, high, codes.pop() if len(codes) == 1 else None, period, sign, before[-250:], after[:80]
    )


def _is_currency(mark: str) -> bool:
    return mark.lower() in money.SIGNS or money.currency(mark) is not None


def _is_bare_amount(found: re.Match[str], before: str, after: str) -> bool:
    """It has grouped thousands, unlike a year, a grade or a count of hours. Or the text says nothing else."""
    if _GROUPED.fullmatch(found["low"]) and not after.startswith("/"):
        return True
    return not (
        _LETTER.search(found[0] + after) or _LETTER.search(_FLOOR.sub("", _CEILING.sub("", before[-200:])))
    )


def _amounts(found: re.Match[str]) -> tuple[Decimal | None, Decimal | None]:
    low = money.amount(found["low"], found["low_times"])
    high = money.amount(found["high"], found["high_times"]) if found["high"] else None
    if not (low and high):
        return low, high
    # In "120-150k", the k belongs to both.
    scaled = money.amount(found["low"], found["low_times"] or found["high_times"])
    if scaled and scaled <= 2 * high:
        low = scaled
    if high * 2 < low:
        high = money.amount(found["high"], found["high_times"] or found["low_times"])
    # "$60,000 - $50,000" is a range written backwards, but in "$70,000 - 5 days a week" the 5 is something else.
    if high and high < low:
        is_backwards = high * 2 >= low and not _NOT_AN_END.match(found.string, found.end("high"))
        return (high, low) if is_backwards else (low, None)
    return low, high
