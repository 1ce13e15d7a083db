"""JazzHR: a hosted board is one page, with a page of JSON-LD for each job. An account also has an XML export."""

import re

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint, origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import merged
from importer.reading.platforms.pages import job_posting, with_class, words
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, inner_markup, local_name

_HOST = rf"{SUBDOMAIN}\.applytojob\.com"
_BOARD = "https://{name}.applytojob.com/apply"
_JOB = re.compile(r"/apply/(?:jobs/details/)?(\w{10})(?:/|$)")


def _first_request(address: str) -> Request:
    return (
        Request(address)
        if re.search(r"/feeds/|\.xml$", path(address))
        else Request.page(endpoint(address, "/apply"))
    )


def _read_list(answer: Answer) -> ListPage | None:
    if local_name(answer.xml.tag) == "jobs":
        about = Fields(answer.xml)
        is_jazz = answer.is_named or re.search("jazz|resumator", about["publisher"], re.IGNORECASE)
        # The feed that JazzHR makes for Indeed is in Indeed's format.
        if not is_jazz or answer.xml.find("job/referencenumber") is not None:
            return None
        return ListPage(
            Entry(_adapt_xml(Fields(job), about["company"])) for job in stream(answer.document, "job")
        )
    page = answer.html
    title = words(page.find(".//title"))
    company = title.removesuffix(" - Career Page") if title.endswith(" - Career Page") else ""
    rows = with_class(page, "list-group-item", "resumator_even_row", "resumator_odd_row")
    entries = [entry for row in rows if (entry := _entry(row, company, origin(answer.address)))]
    is_empty = company and re.search("no open positions", words(page), re.IGNORECASE)
    return ListPage(merged(entries)) if entries or is_empty else None


def _entry(row: Element, company: str, site: str) -> Entry | None:
    for anchor in row.iter("a"):
        link = anchor.get("href", "")
        if found := _JOB.search(path(link)):
            break
    else:
        return None

    def beside(icon: str) -> str:
        return words(*(marker.getparent() for marker in with_class(row, icon)))

    # A board is a list whose values have icons, or a table whose second cell holds the place.
    listing = RawListing(
        id=found[1],
        link=link,
        title=words(anchor),
        company=company,
        location=beside("fa-map-marker") or words(*row.findall("td")[1:2]),
        category=beside("fa-sitemap") or words(*with_class(row, "resumator_department")),
    )
    return Entry(listing, Request.page(site + path(link)) if site else None)


def _read_detail(answer: Answer) -> RawListing | None:
    if posting := job_posting(answer):
        found = _JOB.search(path(posting.link))
        # Its validThrough is a fixed time after posting, and would close a job that the board still lists.
        return posting._replace(id=found[1] if found else posting.id, expires_at="")
    # A job that is not offered to search engines has no JSON-LD.
    body = answer.html.find(".//*[@id='job-description']")
    if body is None or not answer.is_named:
        return None
    headings = (
        heading for header in with_class(answer.html, "job-header") for heading in header.iter("h1", "h2")
    )
    return RawListing(title=words(*headings), description=inner_markup(body))


def _adapt_xml(job: Fields, company: str) -> RawListing:
    # The id holds the time at which the job was made, as in job_20260301093000_ABCD.
    made = re.match(r"job_(\d{4})(\d\d)(\d\d)", job["id"])
    return RawListing(
        id=job["id"],
        link=job["url"],
        title=job["title"],
        description=job["description"],
        company=company,
        location=joined(job["city"], job["state"], job["country"]),
        country=job["country"],
        postal_code=job["postalcode"],
        job_type=job["type"],
        category=job["department"],
        seniority=job["experience"],
        posted_date="-".join(made.groups()) if made else "",
        unlisted="" if job["status"].lower() in ("", "open") else "The job is not open.",
    )


PLATFORM = Platform(
    name="jazzhr",
    title="JazzHR",
    example="https://acme.applytojob.com/apply",
    checked=Checked.EDITED,
    addresses={rf"{_HOST}(?:/apply(?:/jobs)?)?": _BOARD, r"app\.jazz\.co/feeds/export/jobs/[\w-]+": ""},
    job_addresses={rf"{_HOST}/apply/.+": _BOARD},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Its XML export is read too, and was checked only against a made-up capture.",
)
