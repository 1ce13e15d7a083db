"""Himalayas' JSON API."""

from datetime import timedelta

from importer.reading.formats import jsonlist
from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.platforms.addresses import parameter, path, with_parameters
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.syntax.jsontree import Node


def _adapt(item: Node) -> RawListing:
    has_pay = item.text("minSalary", "maxSalary")
    return RawListing(
        id=item.text("guid"),
        link=item.text("applicationLink", "guid"),
        title=item.text("title"),
        description=item.text("description", "excerpt"),
        company=item.text("companyName"),
        company_logo=item.text("companyLogo"),
        location=item.text("locationRestrictions"),
        job_type=item.text("employmentType"),
        category=item.text("parentCategories", "categories"),
        seniority=str(item["seniority"].first()),
        tags=item.text("categories").replace("-", " "),
        salary_min=item.text("minSalary"),
        salary_max=item.text("maxSalary"),
        salary_currency=item.text("currency"),
        # Himalayas' data dictionary says that amounts with no period of their own are annual.
        salary_period=item.text("salaryPeriod") or ("year" if has_pay else ""),
        remote="true",
        posted_date=item.text("pubDate"),
        expires_at=item.text("expiryDate"),
    )


def _next_url(url: str, root: Node, count: int) -> str | None:
    """The cursor replaces the offset, which is deprecated. A search has neither, and counts pages."""
    if "nextCursor" in root or parameter(url, "cursor"):
        cursor = root.text("nextCursor")
        return with_parameters(url, offset=None, cursor=cursor) if cursor and count else None
    if path(url).endswith("/search"):
        # A page of a search may be short and still not be the last.
        more = next_offset(root["offset"], number(root["limit"]) or count, number(root["totalCount"]) or 0)
        return with_parameters(url, page=(number(parameter(url, "page")) or 1) + 1) if more else None
    return jsonlist.next_by_offset(url, root, count, root.text("totalCount"))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], FORMAT.item_marks, _adapt)
    if rows is None:
        return None
    following = _next_url(answer.request.url, answer.json, len(rows))
    return ListPage(rows, answer.again(following) if following else None)


FORMAT = JsonFormat(
    "Himalayas JSON",
    items="jobs",
    item_marks=("applicationLink", "companyName"),
    envelope_marks=("totalCount",),
    adapt=_adapt,
    is_snapshot=False,
    next_url=_next_url,
)
PLATFORM = Platform(
    name="himalayas",
    title="Himalayas",
    shown_as=FORMAT.name,
    kind=Kind.BOARD,
    example="https://himalayas.app/jobs/api",
    checked=Checked.REAL,
    addresses={r"himalayas\.app/jobs/api(?:/search)?": ""},
    read_list=_read_list,
    recognises_empty=lambda root: "totalCount" in root,
    is_snapshot=False,
    interval=timedelta(days=1),
    domains=("himalayas.app",),
)
