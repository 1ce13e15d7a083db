"""Reed's Jobseeker API. The key is the user name of basic authentication, with no password."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import endpoint, origin, path, with_defaults
from importer.reading.platforms.declaration import Checked, Entry, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_offset, number, rows_of
from importer.reading.platforms.values import PayRange, slashed_date, spanned
from importer.reading.syntax.jsontree import Node

_PERIODS = {f"per {name}": name for name in ("hour", "day", "week", "month")} | {"per annum": "year"}


def _first_request(address: str) -> Request:
    return Request.json(with_defaults(endpoint(address, "/search", "/api/1.0/search"), resultsToTake=100))


def _read_list(answer: Answer) -> ListPage | None:
    url = answer.request.url
    jobs = f"{origin(url)}{path(url).rpartition('/')[0]}/jobs"

    def entry(item: Node) -> Entry:
        job = item.text("jobId")
        return Entry(_adapt(item), Request.json(f"{jobs}/{job}") if url and job.isdecimal() else None)

    rows = rows_of(answer.json["results"], ("jobId", "jobTitle"), entry)
    if rows is None:
        return None
    return ListPage(
        rows, next_by_offset(answer, "resultsToSkip", len(rows), number(answer.json["totalResults"]))
    )


def _read_detail(answer: Answer) -> RawListing | None:
    return _adapt(answer.json) if answer.json.text("jobTitle") and "employerId" in answer.json else None


def _adapt(item: Node) -> RawListing:
    hours = (
        name for flag, name in (("fullTime", "full-time"), ("partTime", "part-time")) if item[flag].value
    )
    low, high = item.text("minimumSalary"), item.text("maximumSalary")
    period = _PERIODS.get(item.text("salaryType").lower(), "")
    return RawListing(
        id=item.text("jobId"),
        link=item.text("jobUrl"),
        apply_link=item.text("externalUrl"),
        title=item.text("jobTitle"),
        description=item.text("jobDescription"),
        company=item.text("employerName"),
        location=item.text("locationName"),
        job_type=joined(item.text("contractType"), *hours),
        posted_date=slashed_date(item.text("datePosted", "date"), day_first=True),
        expires_at=slashed_date(item.text("expirationDate"), day_first=True),
        **spanned([PayRange(low, high, item.text("currency"), period)]),
    )


PLATFORM = Platform(
    name="reed",
    title="Reed",
    kind=Kind.SEARCH,
    example="https://KEY:@www.reed.co.uk/api/1.0/search?keywords=nurse",
    checked=Checked.REAL,
    addresses={r"(?:[^/?#@]+@)?(?:www\.)?reed\.co\.uk/api/1\.0/search": ""},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    is_snapshot=False,
    advice={
        401: "Reed needs your key as the user name in the address, as in https://KEY:@www.reed.co.uk/api/1.0/search.",
        403: "Reed also answers so when the key has used up its requests for the hour.",
    },
)
