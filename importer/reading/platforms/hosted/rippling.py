"""Rippling's Job Board API: one list with a row for each place of a job, and a request for each job."""

import re
from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import NAME, first_segment, origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import merged, rows_of
from importer.reading.platforms.values import PayRange, places, spanned
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_API = "/platform/api/ats/v1/board/{name}/jobs"
_FEED = f"https://api.rippling.com{_API}"
_BOARD = rf"ats\.rippling\.com(?:/[a-z]{{2}}-[a-z]{{2}})?(?:/embed)?/{NAME}"
_JOB_TYPES = {"FT": "full-time", "PT": "part-time"}


def _first_request(address: str) -> Request:
    if re.search(r"/board/[^/]+/jobs$|\.json$", path(address)):
        return Request.json(address)
    return Request.json(origin(address) + _API.format(name=first_segment(address)))


def _read_list(answer: Answer) -> ListPage | None:
    url = answer.request.url

    def entry(item: Node) -> Entry:
        job = quote(item.text("uuid"), safe="", errors="replace")
        return Entry(_adapt(item), Request.json(f"{origin(url)}{path(url)}/{job}") if url and job else None)

    rows = rows_of(answer.json, ("uuid", "workLocation"), entry)
    return None if rows is None else ListPage(merged(rows))


def _read_detail(answer: Answer) -> RawListing | None:
    item = answer.json
    if not ("uuid" in item and "workLocations" in item):
        return None
    # The label is a code such as SALARIED_FT, and the id is the employer's own wording.
    code = item["employmentType"].text("label")
    pay = (
        PayRange(*map(band.text, ("rangeStart", "rangeEnd", "currency", "frequency")))
        for band in item["payRangeDetails"]
    )
    return _adapt(item)._replace(
        description="".join(section("", item["description"].text(part)) for part in ("company", "role")),
        company=item.text("companyName"),
        location=places(item["workLocations"]),
        job_type=_JOB_TYPES.get(code.rpartition("_")[2]) or item["employmentType"].text("id") or code,
        posted_date=item.text("createdOn"),
        unlisted="The job is hidden from searches." if item["unlistedFromSearch"].value is True else "",
        **spanned(pay),
    )


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("uuid"),
        link=item.text("url"),
        title=item.text("name"),
        location=item.text("workLocation"),
        category=item.text("department"),
    )


PLATFORM = Platform(
    name="rippling",
    title="Rippling",
    example="https://ats.rippling.com/acme/jobs",
    checked=Checked.REAL,
    addresses={rf"{_BOARD}(?:/jobs)?": _FEED, r"api\.rippling\.com" + _API.format(name="[^/?#]+"): ""},
    job_addresses={rf"{_BOARD}/jobs/.+": _FEED},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
)
