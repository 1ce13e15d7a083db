"""Himalayas' JSON API."""

from importer.reading.item import RawListing
from importer.reading.syntax.jsontree import JsonFormat, Node, next_by_offset


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("guid"),
        link=item.text("applicationLink", "guid"),
        title=item.text("title"),
        description=item.text("description", "excerpt"),
        company=item.text("companyName"),
        location=item.text("locationRestrictions"),
        job_type=item.text("employmentType"),
        category=item.text("parentCategories", "categories"),
        salary_min=item.text("minSalary"),
        salary_max=item.text("maxSalary"),
        salary_currency=item.text("currency"),
        salary_period=item.text("salaryPeriod"),
        remote="true",
        posted_date=item.text("pubDate"),
        expires_at=item.text("expiryDate"),
    )


def _next_url(url: str, root: Node, count: int) -> str | None:
    return next_by_offset(url, root, count, root.text("totalCount"))


FORMAT = JsonFormat(
    "Himalayas JSON",
    items="jobs",
    item_marks=("applicationLink", "companyName"),
    envelope_marks=("totalCount",),
    adapt=_adapt,
    is_snapshot=False,
    next_url=_next_url,
)
