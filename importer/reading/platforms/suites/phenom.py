"""Phenom: the /widgets interface of a career site, which is always on the employer's own domain."""

import re
from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import origin, parameter, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.pages import json_after
from importer.reading.platforms.values import places
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_PAGE_SIZE = 100


def _widget(address: str, name: str, fields: dict[str, object], start: int | None = None) -> Request:
    found = re.match(r"/([a-z]{2,8})/([a-z]{2})(?:/|$)", path(address))
    locale = {"lang": f"{found[2]}_{found[1]}", "country": found[1]} if found else {}
    return Request.post(
        f"{origin(address)}/widgets",
        {"deviceType": "desktop", **locale, "ddoKey": name, **fields},
        start=start,
    )


def _request(address: str, start: int = 0) -> Request:
    search = {"pageName": "search-results", "jobs": True, "keywords": parameter(address, "keywords")}
    order = {"sortBy": "Most recent", "sort": {"order": "desc", "field": "postedDate"}}
    return _widget(
        address, "refineSearch", {**search, **order, "from": start, "size": _PAGE_SIZE}, start=start
    )


def _data(answer: Answer) -> Node:
    """A page holds the same answers as the interface gives, so a saved page is read too."""
    return answer.json if answer.json.names() else json_after(answer.html, r"phApp\.ddo\s*=")


def _read_list(answer: Answer) -> ListPage | None:
    data, address = _data(answer), answer.address
    result = data["refineSearch"] if "refineSearch" in data else data["eagerLoadRefineSearch"]
    rows, total = (
        rows_of(result["data"]["jobs"], ("title",), lambda item: _entry(item, address)),
        number(result["totalHits"]),
    )
    if rows is None:
        return None
    start = next_offset(answer.note("start"), len(rows), total)
    return ListPage(rows, _request(address, start) if start and address else None, Evidence(total))


def _entry(item: Node, address: str) -> Entry:
    listing = _adapt(item)
    if not (address and listing.id):
        return Entry(listing)
    # The locale "en_GLOBAL" has its pages below /global/en.
    folder = "".join(f"/{part}" for part in reversed(re.findall("[a-z]+", item.text("locale").lower())))
    given = re.match(r"/[a-z]{2,8}/[a-z]{2}(?=/|$)", path(address))
    job = quote(item.text("jobId") or listing.id, safe="", errors="replace")
    link = f"{origin(address)}{given[0] if given else folder}/job/{job}"
    fields: dict[str, object] = {
        "pageName": "job-details",
        "jobId": item.text("jobId"),
        "jobSeqNo": listing.id,
    }
    return Entry(listing._replace(link=link), _widget(address, "jobDetail", fields))


def _read_detail(answer: Answer) -> RawListing | None:
    item = _data(answer)["jobDetail"]["data"]["job"]
    return _adapt(item) if item.text("title") else None


def _adapt(item: Node) -> RawListing:
    body, wanted = item.text("description", "descriptionTeaser"), item.text("qualifications")
    sites = places(site.text("location") or site for site in item["multi_location"])
    return RawListing(
        # A job has one jobId in all of its languages, and a jobSeqNo for each.
        id=item.text("jobSeqNo", "jobId"),
        link=item.text("applyUrl"),
        apply_link=item.text("applyUrl"),
        title=item.text("title"),
        description=section("", body) + section("Qualifications", "" if wanted in body else wanted),
        company=item.text("companyName"),
        location=sites or item.text("cityStateCountry", "location"),
        country="" if "; " in sites else item.text("country"),
        postal_code=item.text("postalCode"),
        job_type=item.text("type"),
        category=item.text("category"),
        posted_date=item.text("postedDate"),
    )


PLATFORM = Platform(
    name="phenom",
    title="Phenom",
    example="https://careers.example.com/us/en/search-results",
    checked=Checked.EDITED,
    first_request=_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Its sites are on employers' domains, so it needs `--platform`.",
)
