"""Jobicy's JSON API."""

from importer.reading.item import RawListing
from importer.reading.page import with_parameter
from importer.reading.syntax.jsontree import JsonFormat, Node


def _adapt(item: Node) -> RawListing:
    # The older salary fields name their period; the newer ones have a field for it.
    is_annual = item.text("annualSalaryMin", "annualSalaryMax") and not item.text("salaryMin", "salaryMax")
    return RawListing(
        id=item.text("id"),
        link=item.text("url"),
        title=item.text("jobTitle"),
        description=item.text("jobDescription", "jobExcerpt"),
        company=item.text("companyName"),
        location=item.text("jobGeo"),
        job_type=item.text("jobType"),
        category=item.text("jobIndustry"),
        salary_min=item.text("salaryMin", "annualSalaryMin"),
        salary_max=item.text("salaryMax", "annualSalaryMax"),
        salary_currency=item.text("salaryCurrency"),
        salary_period="year" if is_annual else item.text("salaryPeriod"),
        remote="true",
        posted_date=item.text("pubDate"),
    )


def _next_url(url: str, root: Node, count: int) -> str | None:
    cursor = root.text("nextCursor")
    return with_parameter(url, "cursor", cursor) if cursor and count else None


FORMAT = JsonFormat(
    "Jobicy JSON",
    items="jobs",
    item_marks=("jobTitle", "jobGeo"),
    envelope_marks=("jobCount", "friendlyNotice"),
    adapt=_adapt,
    is_snapshot=False,
    next_url=_next_url,
)
