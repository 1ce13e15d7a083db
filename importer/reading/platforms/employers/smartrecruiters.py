"""SmartRecruiters' Posting API: a hundred postings to a page, and a request for each description."""

import re
from urllib.parse import quote

from importer.reading.formats import jsonlist
from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import NAME, first_segment, origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_offset, number, rows_of
from importer.reading.platforms.values import PayRange, spanned
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_FEED = "https://api.smartrecruiters.com/v1/companies/{name}/postings?limit=100"
_BOARD = rf"(?:careers|jobs)\.smartrecruiters\.com/{NAME}"
_SECTIONS = ("companyDescription", "jobDescription", "qualifications", "additionalInformation")


def _adapt(item: Node) -> RawListing:
    place, company, posting = item["location"], item["company"].text("identifier"), item.text("id")
    return RawListing(
        id=posting,
        # "ref" leads to the API. The public page is at an address made of these two.
        link=f"https://jobs.smartrecruiters.com/{company}/{posting}" if company and posting else "",
        title=item.text("name"),
        company=item.text("company"),
        location=joined(place.text("city"), place.text("region"), place.text("country").upper()),
        country=place.text("country").upper(),
        postal_code=place.text("postalCode"),
        job_type=item.text("typeOfEmployment"),
        category=item.text("department", "function"),
        seniority=item.text("experienceLevel"),
        remote=place.text("remote"),
        workplace=next((way for way in ("remote", "hybrid") if place[way].value is True), ""),
        posted_date=item.text("releasedDate"),
        unlisted="The posting is internal." if item.text("visibility") == "INTERNAL" else "",
    )


def _first_request(address: str) -> Request:
    if not re.search(r"/postings$|\.json$", path(address)) and (name := first_segment(address)):
        return Request(f"{origin(address)}/v1/companies/{name}/postings?limit=100")
    return Request(address)


def _read_list(answer: Answer) -> ListPage | None:
    url, total = answer.request.url, number(answer.json["totalFound"])

    def entry(item: Node) -> Entry:
        detail = f"{origin(url)}{path(url)}/{quote(item.text('id'), safe='', errors='replace')}"
        return Entry(_adapt(item), Request.json(detail) if url and item.text("id") else None)

    rows = rows_of(answer.json["content"], FORMAT.item_marks, entry)
    if rows is None:
        return None
    following = None if total is None else next_by_offset(answer, "offset", len(rows), total)
    return ListPage(rows, following, Evidence(total))


def _read_detail(answer: Answer) -> RawListing | None:
    item, pay = answer.json, answer.json["compensation"]
    if "jobAd" not in item:
        return None
    sections = (item["jobAd"]["sections"][name] for name in _SECTIONS)
    return _adapt(item)._replace(
        description="".join(section(part.text("title"), part.text("text")) for part in sections),
        apply_link=item.text("applyUrl"),
        **spanned([PayRange(*map(pay.text, ("min", "max", "currency", "period")))]),
    )


FORMAT = JsonFormat(
    "SmartRecruiters JSON",
    items="content",
    item_marks=("name", "releasedDate"),
    envelope_marks=("totalFound",),
    adapt=_adapt,
    is_snapshot=True,
    next_url=lambda url, root, count: jsonlist.next_by_offset(url, root, count, root.text("totalFound")),
)
PLATFORM = Platform(
    name="smartrecruiters",
    title="SmartRecruiters",
    shown_as=FORMAT.name,
    example="https://careers.smartrecruiters.com/Acme",
    checked=Checked.REAL,
    addresses={_BOARD: _FEED, r"api\.smartrecruiters\.com/v1/companies/[^/?#]+/postings": ""},
    job_addresses={rf"{_BOARD}/.+": _FEED},
    first_request=_first_request,
    read_list=_read_list,
    recognises_empty=lambda root: "totalFound" in root,
    read_detail=_read_detail,
    remark="A mistyped name gives an empty board, not an error.",
)
