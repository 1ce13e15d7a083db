"""Greenhouse's Job Board API."""

from importer.reading.item import RawListing
from importer.reading.syntax.jsontree import JsonFormat, Node


def _adapt(item: Node) -> RawListing:
    pay = item["pay_input_ranges"].first()
    return RawListing(
        id=item.text("id"),
        link=item.text("absolute_url"),
        title=item.text("title"),
        description=item.text("content"),
        company=item.text("company_name"),
        location=item.text("location", "offices"),
        job_type=_custom_field(item, "employment type", "job type", "time type"),
        category=item.text("departments"),
        salary_min=_from_cents(pay["min_cents"]),
        salary_max=_from_cents(pay["max_cents"]),
        salary_currency=pay.text("currency_type"),
        remote=_custom_field(item, "workplace type", "location type", "remote"),
        posted_date=item.text("first_published", "updated_at"),
        expires_at=item.text("application_deadline"),
    )


def _custom_field(item: Node, *names: str) -> str:
    return next(
        (field.text("value") for field in item["metadata"] if field.text("name").lower() in names), ""
    )


def _from_cents(cents: Node) -> str:
    digits = str(cents).zfill(3)
    return f"{digits[:-2]}.{digits[-2:]}" if str(cents).isdecimal() else ""


FORMAT = JsonFormat(
    "Greenhouse JSON", items="jobs", item_marks=("absolute_url",), adapt=_adapt, is_snapshot=True
)
