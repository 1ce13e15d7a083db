"""Reads the fields that a feed states. An unreadable field is only left empty."""

import json
import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from importer.errors import BadItem
from importer.fields import FIELDS, Kind, ListingFields
from importer.normalise.dates import parse_date, parse_expiry
from importer.normalise.employment import is_remote, type_and_category
from importer.normalise.pay.salary import read_salary
from importer.normalise.statement import Statement
from importer.reading.raw import RawListing
from importer.reading.text.links import clean_link
from importer.reading.text.plain import one_line, plain_text

# A publisher that leaves out its time zone can be this far ahead of UTC.
CLOCK_ALLOWANCE = timedelta(days=1)
# A remote role may list every country, and a rule must find the last of them.
_LOCATION_LENGTH = 4000
MOST_NAMES = 50
_NAME_LENGTH = 100
_BID = re.compile(r"[^\d.,-]{0,5}(\d{0,6}[.,]\d{1,6}|\d{1,6})\D{0,5}")


class Headline(NamedTuple):
    """The fields that a feed's rules look at. They are cheap to read."""

    title: str | None
    company: str | None
    location: str | None
    job_type: str | None
    category: str | None


def read_headline(raw: RawListing, default_company: str | None) -> Headline:
    return Headline(
        plain_text(raw.title),
        plain_text(raw.company) or plain_text(default_company or ""),
        (plain_text(raw.location, _LOCATION_LENGTH) or "").strip(" ,;") or None,
        *type_and_category(plain_text(raw.job_type), plain_text(raw.category)),
    )


def read_stated(statement: Statement, raw: RawListing) -> ListingFields:
    """`raw` is the statement's own. Raises BadItem if it has no title."""
    if finished := statement.finished_fields():
        return finished
    said = statement.values
    title, company, location, job_type, category = read_headline(raw, said.get("default_company"))
    if not title:
        raise BadItem("The item has no title.")
    salary_text = plain_text(raw.salary)
    salary = read_salary(salary_text, raw.salary_min, raw.salary_max, raw.salary_currency, raw.salary_period)
    fields = ListingFields(
        source_id=raw.id or said["source_id"],
        external_id=raw.id or None,
        title=title,
        description=statement.description,
        company=company,
        location=location,
        job_type=job_type,
        category=category,
        salary=salary_text,
        salary_min=salary.minimum,
        salary_max=salary.maximum,
        salary_currency=salary.currency,
        salary_period=salary.period,
        remote=is_remote(raw.remote, f"{location or ''}; {raw.job_type[:100]}"),
        posted_date=parse_date(raw.posted_date, said.get("date_format")),
        expires_at=parse_expiry(raw.expires_at, said.get("date_format")),
        bid=_bid(raw) if raw.cpc or raw.cpa else None,
    )
    for name, read in _READ_BY_KIND.items():
        if name in said:
            setattr(fields, name, read(said[name]))
    return fields


def read_names(text: str) -> list[str]:
    """The names in a list that is separated by commas, each once whatever its case."""
    names: dict[str, str] = {}
    for part in (plain_text(text, MOST_NAMES * _NAME_LENGTH) or "").split(","):
        if name := one_line(part, _NAME_LENGTH):
            names.setdefault(name.casefold(), name)
    return list(names.values())[:MOST_NAMES]


def _object(text: str) -> dict[str, str] | None:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        return None
    pairs = given.items() if isinstance(given, dict) else ()
    cleaned = {one_line(name, _NAME_LENGTH): plain_text(str(value)) for name, value in pairs if value != ""}
    return {name: value for name, value in cleaned.items() if value} or None


def _bid(raw: RawListing) -> dict[str, float] | None:
    """Not read as pay is, since a bid such as 0.125 has more decimals than a salary."""
    found = {name: _BID.fullmatch(getattr(raw, name).strip()) for name in ("cpc", "cpa")}
    amounts = {name: float(match[1].replace(",", ".")) for name, match in found.items() if match}
    return {name: amount for name, amount in amounts.items() if amount} or None


_READERS: dict[Kind, Callable[[str], Any]] = {
    Kind.TEXT: plain_text,
    Kind.LINK: clean_link,
    Kind.AMOUNT: lambda text: read_salary(None, text, "", "", "").minimum,
    Kind.FLAG: lambda text: {"true": True, "yes": True, "false": False, "no": False}.get(
        text.strip().lower()
    ),
    Kind.TIME: parse_date,
    Kind.NAMES: read_names,
    Kind.OBJECT: _object,
}
_READ_TOGETHER = {
    *(*Headline._fields, "description", "remote", "posted_date", "expires_at"),
    *("salary", "salary_min", "salary_max", "salary_currency", "salary_period"),
    *("workplace", "seniority"),  # Inference weighs these beside the title and the description.
}
# Every other field is read as its kind says, so a new field needs no code here.
_READ_BY_KIND = {
    field.name: _READERS[field.kind]
    for field in FIELDS
    if field.stated_as == (field.name,) and field.name not in _READ_TOGETHER
}
