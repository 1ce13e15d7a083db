"""Workday: the JSON interface behind a career site, twenty jobs to a page and a request for each."""

import re
from typing import NamedTuple

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import LANGUAGE, incomplete_address, origin, parameter, path, query
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.values import places, worked
from importer.reading.syntax.jsontree import Node

_EXAMPLE = "https://acme.wd5.myworkdayjobs.com/Careers"
# A larger page is refused with a 400.
_PAGE_SIZE = 20
# Many sites state this total for any longer list, and serve no more.
_CAP = 2000
_SITE = r"(?![a-z]{2}-[a-z]{2}(?:[/?#]|$))[\w%-]+"
_BOARDS = (
    rf"[\w-]+\.wd\d+\.myworkdayjobs\.com{LANGUAGE}/{_SITE}",
    rf"wd\d+\.myworkdaysite\.com{LANGUAGE}/recruiting/[\w-]+/{_SITE}",
)
_PATH = re.compile(rf"{LANGUAGE}(?:/(?P<way>wday/cxs|recruiting)/(?P<tenant>[^/]+))?/(?P<site>{_SITE})", re.I)


class _Site(NamedTuple):
    api: str
    pages: str


def _site(address: str) -> _Site | None:
    found = _PATH.match(path(address))
    if not found or not origin(address):
        return None
    host, site = origin(address), found["site"]
    tenant = found["tenant"] or re.split(r"[.:]", host.partition("//")[2])[0]
    names_tenant = found["way"] == "recruiting" or "myworkdaysite" in host
    pages = f"{host}/recruiting/{tenant}/{site}" if names_tenant else f"{host}/{site}"
    return _Site(f"{host}/wday/cxs/{tenant}/{site}", pages)


def _request(address: str, offset: int = 0, total: int | None = None) -> Request:
    if not (site := _site(address)):
        raise incomplete_address("a career site", _EXAMPLE)
    # A search on the site leaves its filters in the address, each as a facet's name and a value's id.
    facets: dict[str, list[str]] = {}
    for name, value in query(address):
        if re.fullmatch(r"[\da-f]{32}", value) and not re.match(r"utm_|source|clientRequestID", name):
            facets.setdefault(name, []).append(value)
    body = {
        "appliedFacets": facets,
        "limit": _PAGE_SIZE,
        "offset": offset,
        "searchText": parameter(address, "q"),
    }
    return Request.post(f"{site.api}/jobs", body, offset=offset, total=total)


def _read_list(answer: Answer) -> ListPage | None:
    site, total = _site(answer.address), number(answer.json["total"])
    rows = rows_of(answer.json["jobPostings"], (), lambda posting: _entry(posting, site))
    if rows is None or total is None:
        return None
    # Later pages state a total of 0, and a page past the end repeats the first.
    total = total or number(answer.note("total")) or 0
    offset = next_offset(answer.note("offset"), len(rows), total)
    gap = f"Workday lists at most {_CAP:,} jobs: filter the board on its site, and add each part as a feed."
    return ListPage(
        rows,
        _request(answer.address, offset, total) if offset and site else None,
        Evidence(total, gap=gap if total == _CAP else ""),
    )


def _entry(posting: Node, site: _Site | None) -> Entry:
    job = posting.text("externalPath")
    if not job and not posting.text("title"):
        return Entry(
            RawListing(id=posting.text("bulletFields"), unlisted="Workday shows only the job's number.")
        )
    place = posting.text("locationsText")
    listing = RawListing(
        id=_id(job),
        link=site.pages + job if site and job.startswith("/") else "",
        title=posting.text("title"),
        # Several places are only counted, as in "3 Locations".
        location="" if re.fullmatch(r"\d{1,3} [^\W\d]+", place) else place,
        job_type=posting.text("timeType"),
        **worked(posting.text("remoteType")),
    )
    return Entry(listing, Request.json(site.api + job) if site and listing.link else None)


def _id(job: str) -> str:
    """A job's path ends in "Title_Number". The number outlasts a change of title or place."""
    name = job.rpartition("/")[2]
    return name.partition("_")[2] or name


def _read_detail(answer: Answer) -> RawListing | None:
    job = answer.json["jobPostingInfo"]
    if not job.names():
        return None
    others, country = list(job["additionalLocations"]), job["jobRequisitionLocation"]["country"]
    return RawListing(
        id=_id(job.text("jobPostingId", "externalUrl")),
        link=job.text("externalUrl"),
        title=job.text("title"),
        description=job.text("jobDescription"),
        company=answer.json["hiringOrganization"].text("name"),
        location=places([job["location"], *others]),
        # The country is that of the first place, and others may be abroad.
        country="" if others else country.text("alpha2Code") or job["country"].text("descriptor"),
        job_type=job.text("timeType"),
        posted_date=job.text("startDate"),
        expires_at=job.text("endDate"),
        **worked(job.text("remoteType")),
    )


PLATFORM = Platform(
    name="workday",
    title="Workday",
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={
        **{rf"{board}(?:/jobs)?": "" for board in _BOARDS},
        r"[\w.-]+\.myworkday(?:jobs|site)\.com/wday/cxs/[\w-]+/[\w%-]+(?:/jobs)?": "",
    },
    job_addresses={rf"(?P<board>{board})/(?:job|details)/.+": "https://{board}" for board in _BOARDS},
    first_request=_request,
    read_list=_read_list,
    recognises_empty=lambda root: "jobPostings" in root,
    read_detail=_read_detail,
    remark="Filters in the address are kept. A list that is capped at 2,000 jobs closes nothing.",
)
