"""Paylocity: one page that holds all of a board's jobs as JSON, and a page for each."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import on_site, origin
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform, with_detail
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.pages import job_posting, json_after, with_class, words
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmltree import inner_markup
from importer.reading.text.description import section

_SITE = "https://recruiting.paylocity.com"


def _read_list(answer: Answer) -> ListPage | None:
    board = json_after(answer.html, r"window\.pageData\s*=")
    rows = rows_of(board["Jobs"], ("JobId",), lambda item: _entry(item, board, origin(answer.address)))
    return None if rows is None else ListPage(rows)


def _entry(item: Node, board: Node, site: str) -> Entry:
    place, job = item["JobLocation"], item.text("JobId")
    link = f"{site or _SITE}/Recruiting/Jobs/Details/{job}" if job.isdecimal() else ""
    named = joined(*map(place.text, ("City", "State", "Country"))) if place.text("City", "State") else ""
    listing = RawListing(
        id=job,
        link=link,
        title=item.text("JobTitle"),
        description=item.text("Description"),
        company=board.text("ModuleTitle"),
        company_logo=on_site(site or _SITE, board.text("LogoUrl")),
        location=named or item.text("LocationName"),
        country=place.text("Country"),
        postal_code=place.text("Zip"),
        category=item.text("HiringDepartment"),
        remote=item.text("IsRemote"),
        posted_date=item.text("PublishedDate"),
        unlisted="The job is internal." if item["IsInternal"].value is True else "",
    )
    return Entry(listing, Request.page(link) if site and link else None)


def _read_detail(answer: Answer) -> RawListing | None:
    """Not every page has JSON-LD, and only the page itself shows the type of employment."""
    job = json_after(answer.html, r"window\.pageData\s*=")
    parts = {words(heading): heading.getnext() for heading in with_class(answer.html, "job-listing-header")}
    bodies = {name: part for name, part in parts.items() if part is not None and name != "Job Type"}
    shown = RawListing(
        title=job.text("jobTitle"),
        description="".join(section(name, inner_markup(part)) for name, part in bodies.items()),
        company=job.text("moduleName"),
        job_type=words(parts.get("Job Type")),
        salary=words(parts.get("Salary Description")),
    )
    listing = with_detail(job_posting(answer) or RawListing(), shown)
    return listing if listing.title else None


PLATFORM = Platform(
    name="paylocity",
    title="Paylocity",
    example=f"{_SITE}/Recruiting/Jobs/All/BOARD-ID",
    checked=Checked.REAL,
    addresses={r"\d*recruiting\.paylocity\.com/recruiting/jobs/(?:all|list)/[\w-]+(?:/[^/?#]+)?": ""},
    first_request=Request.page,
    read_list=_read_list,
    read_detail=_read_detail,
)
