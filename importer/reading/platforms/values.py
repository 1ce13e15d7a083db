"""Values that several platforms state in the same awkward way."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from importer.reading.page import joined

_HOURS = r"(?:full|part)[ _-]?time"
_JOB_TYPE = re.compile(
    rf"(?:(?:regular|permanent|temporary)[ ,/-]+)?{_HOURS}|temporary|contract(?:or)?|intern(?:ship)?|seasonal",
    re.IGNORECASE,
)


class PayRange(NamedTuple):
    minimum: str
    maximum: str
    currency: str
    period: str = ""


def places(names: Iterable[object]) -> str:
    return joined(*map(str, names), separator="; ")


def one_country(countries: Iterable[object]) -> str:
    """The country of a job's places, or "" if they are in several."""
    distinct = set(map(str, countries)) - {""}
    return distinct.pop() if len(distinct) == 1 else ""


def worked(way: str) -> dict[str, str]:
    """The fields that a word such as "Hybrid" or "ON_SITE" fills."""
    return {"remote": way, "workplace": way}


def spanned(ranges: Iterable[PayRange]) -> dict[str, str]:
    """The pay fields for a range for each place. Those in another currency or period than the first are left out."""
    stated = [pay for pay in ranges if pay.minimum or pay.maximum]
    alike = [pay for pay in stated if pay[2:] == stated[0][2:]]
    if not alike:
        return {}
    return {
        "salary_min": min(_amounts(pay.minimum for pay in alike), key=float, default=""),
        "salary_max": max(_amounts(pay.maximum for pay in alike), key=float, default=""),
        "salary_currency": alike[0].currency,
        "salary_period": alike[0].period,
    }


def _amounts(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if re.fullmatch(r"\d+(?:\.\d+)?", text) and float(text)]


def job_type_among(values: Iterable[str]) -> str:
    """The first of some unlabelled values that is a type of employment and nothing else."""
    return next((value for value in values if _JOB_TYPE.fullmatch(value.strip())), "")


def slashed_date(text: str, *, day_first: bool) -> str:
    """A date such as 03/04/2026 as ISO 8601, for a platform whose order is known."""
    found = re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text.strip())
    if not found:
        return text
    day, month = (found[1], found[2]) if day_first else (found[2], found[1])
    return f"{found[3]}-{month:0>2}-{day:0>2}"
