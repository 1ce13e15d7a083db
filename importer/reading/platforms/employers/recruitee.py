"""Recruitee's Careers Site API."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.syntax.jsontree import JsonFormat, Node
from importer.reading.text.description import section


def _adapt(item: Node) -> RawListing:
    pay = item["salary"]
    # "location" names only the main place, or says that the role is remote.
    others = [
        joined(*map(place.text, ("city", "state", "country")))
        for place in item["locations"]
        if place.text("city") != item.text("city")
    ]
    location = item.text("location") or joined(item.text("city"), item.text("country"))
    return RawListing(
        id=item.text("id"),
        link=item.text("careers_url", "careers_apply_url"),
        title=item.text("title"),
        description=section("", item.text("description")) + section("", item.text("requirements")),
        company=item.text("company_name"),
        location=joined(location, *others, separator="; "),
        job_type=item.text("employment_type_code"),
        category=item.text("department", "category_code"),
        salary_min=pay.text("min"),
        salary_max=pay.text("max"),
        salary_currency=pay.text("currency"),
        salary_period=pay.text("period"),
        remote=item.text("remote"),
        posted_date=item.text("published_at", "created_at"),
        expires_at=item.text("close_at"),
    )


FORMAT = JsonFormat(
    "Recruitee JSON", items="offers", item_marks=("careers_url",), adapt=_adapt, is_snapshot=True
)
