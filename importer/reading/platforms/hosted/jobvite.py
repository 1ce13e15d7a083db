"""Jobvite: the search pages of a hosted board, with a page of JSON-LD for each job, and the older XML feed."""

import re

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import origin, parameter, path, query, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import merged, number
from importer.reading.platforms.pages import counts, job_posting, with_class, words
from importer.reading.platforms.values import slashed_date
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, inner_markup, local_name

_SITE = "https://jobs.jobvite.com"
_BOARD = r"jobs\.jobvite\.com/(?:careers/)?(?P<name>[a-z\d][\w-]*)"
_JOB = re.compile(r"/job/(\w+)$")


def _first_request(address: str) -> Request:
    if path(address).lower().endswith((".aspx", ".xml")):
        return Request(address)
    # The front page may show only some of the jobs. The search has them all.
    board = re.sub(r"/(?:jobs|search)(?:/.*)?$", "", path(address))
    return Request.page(
        with_parameters(f"{origin(address)}{board}/search", **dict(query(address)) | {"p": None, "nl": 1})
    )


def _read_list(answer: Answer) -> ListPage | None:
    if local_name(answer.xml.tag) == "result" and (
        answer.is_named or answer.xml.find("job/detail-url") is not None
    ):
        return ListPage(Entry(_adapt_xml(Fields(job))) for job in stream(answer.document, "job"))
    page, url = answer.html, answer.request.url
    anchors = (anchor for group in with_class(page, "jv-job-list") for anchor in group.iter("a"))
    entries = merged(
        _entry(anchor, origin(url)) for anchor in anchors if _JOB.search(path(anchor.get("href", "")))
    )
    if not entries:
        is_empty = with_class(page, "jv-page-body") and re.search(
            "no (?:results|jobs|open)", words(page), re.IGNORECASE
        )
        return ListPage() if is_empty and not with_class(page, "jv-job-detail-description") else None
    links = (link.get("href", "") for link in with_class(page, "jv-pagination-next"))
    following = number(parameter(next(links, ""), "p"))
    total = max(counts(words(*with_class(page, "jv-pagination-text"))), default=None)
    return ListPage(
        entries, answer.again(with_parameters(url, p=following)) if following else None, Evidence(total)
    )


def _entry(anchor: Element, site: str) -> Entry:
    # In some themes the link holds the whole row, and in others only the title.
    place = with_class(anchor, "jv-job-list-location")
    if not place and (row := next(anchor.iterancestors("tr", "li"), None)) is not None:
        place = with_class(row, "jv-job-list-location")
    job, location = path(anchor.get("href", "")), words(*place)
    listing = RawListing(
        id=job.rpartition("/")[2],
        link=(site or _SITE) + job,
        title=words(*with_class(anchor, "jv-job-list-name"), anchor),
        # Several places are only counted, as in "3 Locations".
        location="" if re.fullmatch(r"\d{1,3} [^\W\d]+", location) else location,
    )
    return Entry(listing, Request.page(f"{listing.link}?nl=1") if site else None)


def _read_detail(answer: Answer) -> RawListing | None:
    if posting := job_posting(answer):
        return posting
    # Not every theme has JSON-LD.
    bodies, title = with_class(answer.html, "jv-job-detail-description"), with_class(answer.html, "jv-header")
    return RawListing(title=words(*title), description=inner_markup(bodies[0])) if bodies else None


def _adapt_xml(job: Fields) -> RawListing:
    return RawListing(
        id=job["id"],
        link=job["detail-url"],
        apply_link=job["apply-url"],
        title=job["title"],
        description=job.first("description", "briefdescription"),
        location=job["location"],
        job_type=job["jobtype"],
        category=job["category"],
        posted_date=slashed_date(job["date"], day_first=False),
    )


PLATFORM = Platform(
    name="jobvite",
    title="Jobvite",
    example=f"{_SITE}/acme",
    checked=Checked.EDITED,
    addresses={
        rf"{_BOARD}(?:/search|/jobs(?:/(?:positions|viewall|all))?)?": "",
        r"(?:app|www)\.jobvite\.com/CompanyJobs/Xml\.aspx": "",
    },
    job_addresses={rf"{_BOARD}/job/.+": _SITE + "/{name}"},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Its XML feed is read too, and was checked only against a made-up capture.",
)
