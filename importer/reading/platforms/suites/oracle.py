"""Oracle Recruiting Cloud: the REST resources behind a Candidate Experience site."""

import re
from urllib.parse import quote, unquote

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import incomplete_address, is_on, origin, path, query
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.values import one_country, places, worked
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_EXAMPLE = "https://abcd.fa.us2.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1"
_RESOURCES = "/hcmRestApi/resources/latest"
_PAGE_SIZE = 200
# No row past this one is served, whatever the total.
_CAP = 10_000
_BOARD = r"[\w.:-]+/hcmUI/CandidateExperience/[\w-]+/sites/[\w.%-]+"
_FILTER = re.compile(r"keyword|locationId|selected\w+Facet")
_SECTIONS = {
    "ExternalDescriptionStr": "",
    "ExternalResponsibilitiesStr": "Responsibilities",
    "ExternalQualificationsStr": "Qualifications",
    "OrganizationDescriptionStr": "",
    "CorporateDescriptionStr": "",
}


def _site(address: str) -> str:
    found = re.search(r"/sites/([^/]+)", path(address)) or re.search(r"siteNumber=(\w+)", unquote(address))
    return found[1] if found else ""


def _pages(address: str) -> str:
    found = re.match(r".*/sites/[^/]+", path(address))
    return origin(address) + (found[0] if found else f"/hcmUI/CandidateExperience/en/sites/{_site(address)}")


def _first_request(address: str) -> Request:
    site = _site(address)
    if "/hcm" in path(address) and not site:
        raise incomplete_address("a career site", _EXAMPLE)
    if "/hcm" in path(address) and re.fullmatch(r"CX(?:_\d+)?", site):
        return _request(address, origin(address), site)
    # A site with a name or a domain of its own gives its number and its API's host only in its page.
    return Request.page(address)


def _request(address: str, host: str, site: str, offset: int = 0) -> Request:
    filters = {name: re.sub(r'[,"]', " ", value) for name, value in query(address) if _FILTER.fullmatch(name)}
    if "keyword" in filters:
        filters["keyword"] = f'"{filters["keyword"]}"'
    terms = {"siteNumber": site, "limit": min(_PAGE_SIZE, _CAP - offset), "offset": offset, **filters}
    finder = ",".join(f"{name}={quote(str(value), errors='replace')}" for name, value in terms.items())
    url = f"{host}{_RESOURCES}/recruitingCEJobRequisitions?onlyData=true&expand=requisitionList.secondaryLocations"
    return Request.json(f"{url}&finder=findReqs;{finder},sortBy=POSTING_DATES_DESC", site=site, offset=offset)


def _read_list(answer: Answer) -> ListPage | None:
    result, host, site = answer.json["items"].first(), origin(answer.request.url), answer.note("site")
    if "TotalJobsCount" not in result:
        return _read_site_page(answer)

    def entry(item: Node) -> Entry:
        listing = _adapt(item)
        if not (site and listing.id):
            return Entry(listing)
        job = quote(listing.id, safe="", errors="replace")
        url = f"{host}{_RESOURCES}/recruitingCEJobRequisitionDetails?expand=all&onlyData=true"
        detail = Request.json(f"{url}&finder=ById;Id=%22{job}%22,siteNumber={quote(site, errors='replace')}")
        return Entry(listing._replace(link=f"{_pages(answer.address)}/job/{job}"), detail)

    rows, total = rows_of(result["requisitionList"], ("Id",), entry), number(result["TotalJobsCount"])
    if rows is None or total is None:
        return None
    offset = next_offset(answer.note("offset"), len(rows), min(total, _CAP))
    gap = f"Oracle lists at most {_CAP:,} jobs: filter the board on its site, and add each part as a feed."
    following = _request(answer.address, host, site, offset) if offset and site else None
    return ListPage(rows, following, Evidence(total, gap=gap if total > _CAP else ""))


def _read_site_page(answer: Answer) -> ListPage | None:
    base = answer.html.find(".//base")
    if (
        base is None
        or not answer.request.is_page
        or not (site := base.get("data-sitenumber") or _site(answer.address))
    ):
        return None
    api = base.get("data-apibaseurl", "")
    host = origin(api).removesuffix(":443") if is_on(api, "oraclecloud.com") else origin(answer.address)
    return ListPage(next_request=_request(answer.address, host, site))


def _read_detail(answer: Answer) -> RawListing | None:
    item = answer.json["items"].first()
    if "ExternalDescriptionStr" not in item:
        return None
    parts = (section(heading, item.text(name)) for name, heading in _SECTIONS.items())
    return _adapt(item)._replace(description="".join(parts), posted_date=item.text("ExternalPostedStartDate"))


def _adapt(item: Node) -> RawListing:
    others = list(item["secondaryLocations"])
    return RawListing(
        id=item.text("Id"),
        title=item.text("Title"),
        description=item.text("ShortDescriptionStr"),
        location=places([item["PrimaryLocation"], *(place["Name"] for place in others)]),
        country=one_country([item["PrimaryLocationCountry"], *(place["CountryCode"] for place in others)]),
        job_type=item.text("JobSchedule"),
        category=item.text("Category", "JobFamily", "JobFunction"),
        posted_date=item.text("PostedDate"),
        expires_at=item.text("ExternalPostedEndDate", "PostingEndDate"),
        **worked(item.text("WorkplaceTypeCode").removeprefix("ORA_") or item.text("WorkplaceType")),
    )


PLATFORM = Platform(
    name="oracle",
    title="Oracle Recruiting Cloud",
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={
        rf"{_BOARD}(?:/jobs|/requisitions)?": "",
        r"[\w.:-]+/hcmRestApi/resources/[\w.]+/recruitingCEJobRequisitions": "",
    },
    job_addresses={rf"(?P<board>{_BOARD})/(?:job|(?:jobs|requisitions)/preview)/.+": "https://{board}"},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Filters in the address are kept. A list of more than 10,000 jobs is capped, and closes nothing.",
)
