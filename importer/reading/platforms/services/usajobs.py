"""USAJOBS' search API, for the federal government of the United States."""

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import endpoint, with_defaults
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_page, number, rows_of
from importer.reading.platforms.values import PayRange, one_country, places, spanned
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

# The other codes, such as "fee basis" and "per piece", have no period, so their amounts are left out.
_PERIODS = {"PA": "year", "PM": "month", "PW": "week", "PD": "day", "PH": "hour"}
_SCHEDULES = {"1": "full-time", "2": "part-time"}


def _first_request(address: str) -> Request:
    defaults = {"ResultsPerPage": 500, "Fields": "Full", "SortField": "opendate", "SortDirection": "desc"}
    return Request.json(with_defaults(endpoint(address, "/api/search"), **defaults))


def _read_list(answer: Answer) -> ListPage | None:
    result = answer.json["SearchResult"]
    rows = rows_of(result["SearchResultItems"], ("MatchedObjectDescriptor",), _adapt)
    if rows is None:
        return None
    return ListPage(rows, next_by_page(answer, "Page", len(rows), number(result["SearchResultCountAll"])))


def _adapt(item: Node) -> RawListing:
    job = item["MatchedObjectDescriptor"]
    details, schedule = job["UserArea"]["Details"], job["PositionSchedule"].first()
    parts = {
        "": details["JobSummary"],
        "Duties": details["MajorDuties"],
        "Requirements": details["Requirements"],
        "Qualifications": job["QualificationSummary"],
        "Education": details["Education"],
    }
    ranges = (
        PayRange(pay.text("MinimumRange"), pay.text("MaximumRange"), "USD", period)
        for pay in job["PositionRemuneration"]
        if (period := _PERIODS.get(pay.text("RateIntervalCode")))
    )
    return RawListing(
        id=item.text("MatchedObjectId") or job.text("PositionID"),
        link=job.text("PositionURI").replace(":443/", "/"),
        apply_link=str(job["ApplyURI"].first()).replace(":443/", "/"),
        title=job.text("PositionTitle"),
        description="".join(section(heading, "\n\n".join(map(str, part))) for heading, part in parts.items()),
        company=job.text("OrganizationName", "DepartmentName"),
        location=places(site["LocationName"] for site in job["PositionLocation"])
        or job.text("PositionLocationDisplay"),
        country=one_country(site["CountryCode"] for site in job["PositionLocation"]),
        job_type=_SCHEDULES.get(schedule.text("Code"), ""),
        category=job["JobCategory"].first().text("Name"),
        remote=details.text("RemoteIndicator"),
        posted_date=job.text("PublicationStartDate", "PositionStartDate"),
        # The time has no zone, and means the end of that day.
        expires_at=job.text("ApplicationCloseDate", "PositionEndDate")[:10],
        **spanned(ranges),
    )


PLATFORM = Platform(
    name="usajobs",
    title="USAJOBS",
    kind=Kind.SEARCH,
    example="https://data.usajobs.gov/api/search?Keyword=nurse",
    checked=Checked.EDITED,
    addresses={r"data\.usajobs\.gov/api/search": ""},
    first_request=_first_request,
    read_list=_read_list,
    is_snapshot=False,
    advice=dict.fromkeys(
        (401, 403),
        'USAJOBS needs the headers "Authorization-Key: KEY" and "User-Agent: EMAIL", '
        "with the address that the key was sent to.",
    ),
    remark="It needs the headers `Authorization-Key: KEY` and `User-Agent: EMAIL`.",
)
