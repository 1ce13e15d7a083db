"""ADP Workforce Now: the JSON interface behind a career center, which the parameter `cid` names."""

from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import incomplete_address, origin, parameter, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.values import PayRange, places, spanned
from importer.reading.syntax.jsontree import Node

_PAGES = "/mascsr/default/mdf/recruitment/recruitment.html"
_API = "/mascsr/default/careercenter/public/events/staffing/v1/job-requisitions"
_HOST = r"workforcenow\.(?:cloud\.)?adp\.com"
_EXAMPLE = f"https://workforcenow.adp.com{_PAGES}?cid=ID"
_PAGE_SIZE = 20
_PERIODS = {"AN": "year", "MO": "month", "WK": "week", "DA": "day", "HR": "hour"}


def _center(address: str) -> dict[str, str | None]:
    language = parameter(address, "lang") or "en_US"
    return {"cid": parameter(address, "cid"), "ccId": parameter(address, "ccId") or None, "lang": language}


def _api(address: str, job: str = "") -> str:
    center = _center(address)
    return with_parameters(origin(address) + _API + job, **center, locale=center["lang"])


def _request(address: str, seen: int = 0) -> Request:
    if not parameter(address, "cid"):
        raise incomplete_address("a career center", _EXAMPLE)
    # Despite its name, $skip is the number of the first row, counted from 1.
    return Request.json(f"{_api(address)}&$top={_PAGE_SIZE}&$skip={seen + 1}", seen=seen)


def _read_list(answer: Answer) -> ListPage | None:
    address, total = answer.address, number(answer.json["meta"]["totalNumber"])
    has_center = bool(parameter(address, "cid"))

    def entry(item: Node) -> Entry:
        listing = _adapt(item)
        if not (has_center and listing.id):
            return Entry(listing)
        # The public page knows a job only by its external id.
        job = _custom(item, "stringFields", "ExternalJobID").text("stringValue") or listing.id
        link = with_parameters(origin(address) + _PAGES, **_center(address), jobId=job)
        detail = _api(address, "/" + quote(listing.id, safe="", errors="replace"))
        return Entry(listing._replace(link=link), Request.json(detail))

    rows = rows_of(answer.json["jobRequisitions"], ("itemID",), entry)
    if rows is None:
        return None
    seen = next_offset(answer.note("seen"), len(rows), total)
    return ListPage(rows, _request(address, seen) if seen and has_center else None, Evidence(total))


def _read_detail(answer: Answer) -> RawListing | None:
    # An unknown job is answered with an empty record, not an error.
    return _adapt(answer.json) if answer.json.text("requisitionTitle") else None


def _adapt(item: Node) -> RawListing:
    sites = list(item["requisitionLocations"])
    low, high = item["payGradeRange"]["minimumRate"], item["payGradeRange"]["maximumRate"]
    currency = low.text("currencyCode") or high.text("currencyCode")
    period = _PERIODS.get(_custom(item, "codeFields", "SalaryType").text("codeValue"), "")
    return RawListing(
        id=item.text("itemID"),
        title=item.text("requisitionTitle"),
        description=item.text("requisitionDescription"),
        location=places(map(_place, sites)),
        postal_code=sites[0]["address"].text("postalCode") if len(sites) == 1 else "",
        job_type=item["workLevelCode"].text("shortName"),
        category=_custom(item, "stringFields", "HomeDepartment").text("stringValue"),
        posted_date=item.text("postDate"),
        **spanned([PayRange(low.text("amountValue"), high.text("amountValue"), currency, period)]),
    )


def _place(site: Node) -> str:
    """The name may begin with that of an office, as in "Head Office, Dayton, OH, US"."""
    name, address = site["nameCode"].text("shortName"), site["address"]
    city = address.text("cityName")
    if city and f", {city}," in name and not name.lower().startswith("remote"):
        return name[name.rindex(f", {city},") + 2 :]
    return name or joined(city, address["countrySubdivisionLevel1"].text("codeValue"))


def _custom(item: Node, group: str, name: str) -> Node:
    fields = item["customFieldGroup"][group]
    return next((field for field in fields if field["nameCode"].text("codeValue") == name), Node(None))


PLATFORM = Platform(
    name="adp",
    title="ADP Workforce Now",
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={rf"(?!.*[?&]jobId=){_HOST}(?:{_PAGES}|{_API})(?=.*[?&]cid=)": ""},
    job_addresses={
        rf"(?P<page>{_HOST}{_PAGES})(?=.*[?&]cid=(?P<cid>[\w-]+))(?=(?:.*(?P<center>&ccId=\w+))?)": (
            "https://{page}?cid={cid}{center}"
        )
    },
    first_request=_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="ADP's other product, at myjobs.adp.com, is not read.",
)
