"""Gem's Job Board API. A saved answer of the GraphQL interface behind its boards is read too."""

from itertools import islice

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import NAME, endpoint, first_segment
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.values import one_country, places, worked
from importer.reading.syntax.jsontree import Node

_FEED = "https://api.gem.com/job_board/v0/{name}/job_posts/"


def _first_request(address: str) -> Request:
    return Request.json(endpoint(address, "/job_posts", f"/job_board/v0/{first_segment(address)}/job_posts/"))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json, ("absolute_url", "title"), _adapt)
    if rows is None:
        # The board asks for several things at once, and each has an answer of its own in a list.
        answers = (part["data"] for part in islice(answer.json, 5))
        board = next((data for data in answers if "oatsExternalJobPostings" in data), Node(None))
        company = board["jobBoardExternal"].text("teamDisplayName")
        postings = board["oatsExternalJobPostings"]["jobPostings"]
        rows = rows_of(postings, ("title",), lambda posting: _adapt_graphql(posting, company))
    return None if rows is None else ListPage(rows)


def _adapt(item: Node) -> RawListing:
    offices = (office.text("location", "name") for office in item["offices"])
    return RawListing(
        id=item.text("id"),
        link=item.text("absolute_url"),
        title=item.text("title"),
        description=item.text("content", "content_plain"),
        location=places([item["location"], *offices]),
        job_type=item.text("employment_type"),
        category=item.text("departments"),
        posted_date=item.text("first_published_at", "created_at"),
        **worked(item.text("location_type").replace("in_office", "onsite")),
    )


def _adapt_graphql(posting: Node, company: str) -> RawListing:
    job = posting["job"]
    return RawListing(
        id=posting.text("extId", "id"),
        title=posting.text("title"),
        description=posting.text("descriptionHtml"),
        company=company,
        location=places(posting["locations"]),
        country=one_country(site["isoCountry"] for site in posting["locations"]),
        job_type=job.text("employmentType"),
        category=job.text("department"),
        posted_date=posting.text("firstPublishedTsSec"),
        **worked(job.text("locationType").replace("IN_OFFICE", "onsite")),
    )


PLATFORM = Platform(
    name="gem",
    title="Gem",
    example="https://jobs.gem.com/acme",
    checked=Checked.EDITED,
    addresses={rf"jobs\.gem\.com/{NAME}": _FEED, r"api\.gem\.com/job_board/v0/[^/?#]+/job_posts": ""},
    job_addresses={rf"jobs\.gem\.com/(?!api/|_next/){NAME}/.+": _FEED},
    first_request=_first_request,
    read_list=_read_list,
)
