"""A listing's fields in words. Each function takes a stored listing, or one that a preview has read."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils.html import format_html, format_html_join

from dashboard.admin.shared import cells
from importer.fields import FIELDS, Field, Kind, Place

_LABELS = {
    "job_type": "Type",
    "salary": "Salary text",
    "salary_min": "Minimum pay",
    "salary_max": "Maximum pay",
    "salary_currency": "Currency",
    "salary_period": "Pay is per",
    "salary_origin": "Pay comes from",
    "salary_yearly_min": "Yearly minimum",
    "salary_yearly_max": "Yearly maximum",
    "posted_date": "Posted",
    "expires_at": "Expires",
    "external_id": "Publisher's id",
}
_NOT_AMONG_FACTS = ("title", "description", "source_id")


def label_of(field: Field) -> str:
    return _LABELS.get(field.name) or field.name.replace("_", " ").capitalize()


def known_fields(listing: Any) -> list[tuple[str, str]]:
    """The label and the HTML of each field that has a value."""
    values = ((field, getattr(listing, field.name)) for field in FIELDS if field.name not in _NOT_AMONG_FACTS)
    return [(label_of(field), _drawn(field, value)) for field, value in values if value not in (None, [], {})]


def in_words(field: Field, value: Any) -> str:
    """Plain text. Places and tags are written so that the Correct form reads them back."""
    if value is None:
        return ""
    if field.kind is Kind.PLACES:
        return "; ".join(map(place_in_words, value))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Decimal):
        return f"{value:,.2f}".removesuffix(".00")
    if isinstance(value, datetime):
        return cells.exact(value)
    if isinstance(value, dict):
        return ", ".join(f"{name}: {each}" for name, each in value.items())
    return ", ".join(value) if isinstance(value, list) else str(value)


def place_in_words(place: Place) -> str:
    import pycountry

    region = place["region"] and pycountry.subdivisions.get(code=place["region"])
    names = (
        place["city"],
        getattr(region, "name", place["region"]),
        cells.country_name(place["country"] or ""),
    )
    return ", ".join(filter(None, names))


def pay(listing: Any) -> str:
    """From the amounts, which are what filters compare, or else as the feed wrote it."""
    least, most = (
        f"{n:,.2f}".removesuffix(".00") if n else "" for n in (listing.salary_min, listing.salary_max)
    )
    if not (least or most):
        return str(listing.salary or "")
    if least and most:
        amounts = least if least == most else f"{least} – {most}"
    else:
        amounts = f"From {least}" if least else f"Up to {most}"
    period = listing.salary_period and f"per {listing.salary_period}"
    return " ".join(filter(None, (amounts, listing.salary_currency, period)))


def workplace(listing: Any) -> str:
    return (
        str(listing.workplace or ("remote" if listing.remote else ""))
        .replace("onsite", "on-site")
        .capitalize()
    )


def terms(listing: Any) -> str:
    """The line under a listing's title."""
    facts = (
        listing.company,
        listing.location,
        workplace(listing),
        listing.job_type,
        listing.category,
        pay(listing),
    )
    return " · ".join(dict.fromkeys(filter(None, facts)))


def _drawn(field: Field, value: Any) -> str:
    if (
        field.kind is Kind.LINK
    ):  # A logo too is only linked, since loading it would tell its host who is reading.
        link = '<a class="jm-link jm-note" href="{0}" title="{0}" target="_blank" rel="noopener noreferrer">{0}</a>'
        return format_html(link, value)
    if field.kind is Kind.PLACES:
        return format_html_join("", "<p>{}</p>", ((place_in_words(place),) for place in value))
    if field.kind is Kind.NAMES:
        return format_html_join(" ", '<span class="jm-chip">{}</span>', ((name,) for name in value))
    return cells.when_exactly(value) if field.kind is Kind.TIME else in_words(field, value)
