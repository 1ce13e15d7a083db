"""Jobicy's JSON API."""

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.platforms.addresses import with_parameters
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.lists import rows_of
from importer.reading.syntax.jsontree import Node


def _adapt(item: Node) -> RawListing:
    # The older salary fields name their period; the newer ones have a field for it.
    is_annual = item.text("annualSalaryMin", "annualSalaryMax") and not item.text("salaryMin", "salaryMax")
    return RawListing(
        id=item.text("id"),
        link=item.text("url"),
        title=item.text("jobTitle"),
        description=item.text("jobDescription", "jobExcerpt"),
        company=item.text("companyName"),
        company_logo=item.text("companyLogo"),
        location=item.text("jobGeo"),
        job_type=item.text("jobType"),
        category=item.text("jobIndustry"),
        seniority=item.text("jobLevel"),
        salary_min=item.text("salaryMin", "annualSalaryMin"),
        salary_max=item.text("salaryMax", "annualSalaryMax"),
        salary_currency=item.text("salaryCurrency"),
        salary_period="year" if is_annual else item.text("salaryPeriod"),
        remote="true",
        posted_date=item.text("pubDate"),
    )


def _next_url(url: str, root: Node, count: int) -> str | None:
    cursor = root.text("nextCursor")
    return with_parameters(url, cursor=cursor) if cursor and count else None


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], FORMAT.item_marks, _adapt)
    if rows is None:
        return None
    following = _next_url(answer.request.url, answer.json, len(rows))
    return ListPage(rows, answer.again(following) if following else None)


FORMAT = JsonFormat(
    "Jobicy JSON",
    items="jobs",
    item_marks=("jobTitle", "jobGeo"),
    envelope_marks=("jobCount", "friendlyNotice"),
    adapt=_adapt,
    is_snapshot=False,
    next_url=_next_url,
)
PLATFORM = Platform(
    name="jobicy",
    title="Jobicy",
    shown_as=FORMAT.name,
    kind=Kind.BOARD,
    example="https://jobicy.com/api/v2/remote-jobs",
    checked=Checked.REAL,
    addresses={r"jobicy\.com/api/v2/remote-jobs": ""},
    read_list=_read_list,
    recognises_empty=lambda root: "jobCount" in root or "friendlyNotice" in root,
    is_snapshot=False,
)
