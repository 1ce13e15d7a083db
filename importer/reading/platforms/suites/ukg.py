"""UKG Pro Recruiting, once UltiPro: a JSON search, and a page for each job that holds it as JSON."""

import re

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import incomplete_address, origin, parameter, path, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.pages import json_after
from importer.reading.platforms.values import PayRange, one_country, places, spanned, worked
from importer.reading.syntax.jsontree import Node

_EXAMPLE = "https://recruiting.ultipro.com/ACM1000/JobBoard/BOARD-ID"
_BOARD = r"(?P<board>[\w.-]+\.(?:ultipro\.(?:com|ca)|ukg\.net)/\w+/JobBoard/[\w-]+)"
_PAGE_SIZE = 50
_WORKPLACES = {"0": "hybrid", "1": "onsite", "2": "remote"}


def _board(address: str) -> str:
    found = re.match(r".*/JobBoard/[^/]+", path(address), re.IGNORECASE)
    return origin(address) + found[0] if found else ""


def _request(address: str, skip: int = 0) -> Request:
    if not _board(address):
        raise incomplete_address("a job board", _EXAMPLE)
    order = {"Value": "postedDateDesc", "PropertyName": "PostedDate", "Ascending": False}
    search = {
        "Top": _PAGE_SIZE,
        "Skip": skip,
        "QueryString": parameter(address, "q"),
        "OrderBy": [order],
        "Filters": [],
    }
    criteria = ("PreferredJobs", "Educations", "LicenseAndCertifications", "Skills", "SkippedSkills")
    body = {
        "opportunitySearch": search,
        "matchCriteria": {name: [] for name in criteria} | {"hasNoLicenses": False},
    }
    return Request.post(f"{_board(address)}/JobBoardView/LoadSearchResults", body, skip=skip)


def _read_list(answer: Answer) -> ListPage | None:
    board, total = _board(answer.address), number(answer.json["totalCount"])

    def entry(item: Node) -> Entry:
        job = item.text("Id")
        link = with_parameters(f"{board}/OpportunityDetail", opportunityId=job) if board and job else ""
        return Entry(_adapt(item)._replace(link=link), Request.page(link) if link else None)

    rows = rows_of(answer.json["opportunities"], ("Id", "Title"), entry)
    if rows is None:
        return None
    skip = next_offset(answer.note("skip"), len(rows), total)
    return ListPage(rows, _request(answer.address, skip) if skip and board else None, Evidence(total))


def _read_detail(answer: Answer) -> RawListing | None:
    item = json_after(answer.html, r"CandidateOpportunityDetail\(")
    if not item.text("Title"):
        return None
    pay = item["PayRange"] if item["PayRangeVisible"].value is True else Node(None)
    return _adapt(item)._replace(
        unlisted="The opportunity is closed." if item["OpportunityIsClosed"].value is True else "",
        **spanned(
            [
                PayRange(
                    pay.text("PayRangeMinimum"),
                    pay.text("PayRangeMaximum"),
                    item.text("PayRangeCurrencyCode"),
                )
            ]
        ),
    )


def _adapt(item: Node) -> RawListing:
    sites = list(item["Locations"])
    return RawListing(
        id=item.text("Id"),
        title=item.text("Title"),
        description=item.text("Description", "BriefDescription"),
        location=places(map(_place, sites)),
        country=one_country(site["Address"]["Country"]["Name"] for site in sites),
        postal_code=sites[0]["Address"].text("PostalCode") if len(sites) == 1 else "",
        job_type={"true": "full-time", "false": "part-time"}.get(item.text("FullTime"), ""),
        category=item.text("JobCategoryName"),
        posted_date=item.text("PostedDate"),
        **worked(_WORKPLACES.get(item.text("JobLocationType"), "")),
    )


def _place(site: Node) -> str:
    address = site["Address"]
    named = joined(address.text("City"), address["State"].text("Name"), address["Country"].text("Name"))
    return named or site.text("LocalizedName", "LocalizedDescription")


PLATFORM = Platform(
    name="ukg",
    title="UKG Pro",
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={_BOARD: ""},
    job_addresses={rf"{_BOARD}/Opportunity.+": "https://{board}"},
    first_request=_request,
    read_list=_read_list,
    read_detail=_read_detail,
)
