"""A sitemap, or an index of sitemaps, whose job pages hold a JobPosting as JSON-LD or microdata."""

import re

from importer.errors import FeedError
from importer.reading.formats import jobposting
from importer.reading.item import RawListing
from importer.reading.platforms.declaration import Checked, Entry, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Fields, local_name
from importer.reading.text.links import LINK_LENGTH, absolute_link, canonical_link

_MOST_PAGES = 100_000
_MOST_SITEMAPS = 500
_TOO_LARGE = (
    f"The sitemap is past the limit of {_MOST_PAGES:,} pages in {_MOST_SITEMAPS} sitemaps: "
    "give the address of one that lists only jobs."
)
_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|mp4|zip|docx?)(?:[?#]|$)", re.IGNORECASE)
_LIKELY_JOB = re.compile(
    r"https?://[^/]*/.*(?:job|career|vacanc|position|opening|apply|stelle|emplo|offre)", re.I
)


def _read_list(answer: Answer) -> ListPage | None:
    kind = local_name(answer.xml.tag)
    if kind not in ("urlset", "sitemapindex"):
        return None
    waiting, earlier = answer.note("waiting").split(), int(answer.note("pages") or 0)
    pages = _locations(answer, "url") if kind == "urlset" else {}
    if kind == "sitemapindex":
        waiting = list(dict.fromkeys([*waiting, *_locations(answer, "sitemap")]))
    if earlier + len(pages) > _MOST_PAGES or len(waiting) > _MOST_SITEMAPS:
        raise FeedError(_TOO_LARGE)
    entries = [
        # A new date of change is a reason to fetch the page again, but it is not when the job was posted.
        Entry(RawListing(id=url, link=url), Request.page(url, revision=changed))
        for url, changed in pages.items()
        if not _NOT_A_PAGE.search(url)
    ]
    notes = {"waiting": " ".join(waiting[1:]), "pages": str(earlier + len(pages))}
    return ListPage(entries, Request(waiting[0], notes=notes) if waiting else None)


def _locations(answer: Answer, tag: str) -> dict[str, str]:
    """Each address with its date of change. Only a page can tell whether it is a job, but likely ones go first."""
    found = {}
    for count, fields in enumerate(map(Fields, stream(answer.document, tag))):
        if count == _MOST_PAGES:
            raise FeedError(_TOO_LARGE)
        url = "%20".join(absolute_link(fields["loc"], answer.document.url).split())
        if url and len(url) <= LINK_LENGTH:
            found[url] = fields["lastmod"][:50]
    return dict(sorted(found.items(), key=lambda pair: not _LIKELY_JOB.match(pair[0])))


def _read_detail(answer: Answer) -> RawListing | None:
    postings = [posting for posting in jobposting.in_page(answer.html) if posting.title]
    here = jobposting.canonical_address(answer.html) or answer.document.url
    addresses = {canonical_link(url) for url in (here, answer.document.url) if url}
    # A job's page may also describe similar jobs, and a page of search results describes only others.
    own = (
        [posting for posting in postings if canonical_link(absolute_link(posting.link, here)) in addresses]
        or [posting for posting in postings if posting.description]
        or postings
    )
    if len({posting.title for posting in own}) != 1:
        return None
    return own[0]._replace(link=own[0].link or here, company_logo=absolute_link(own[0].company_logo, here))


PLATFORM = Platform(
    name="sitemap",
    title="Sitemap",
    example="https://careers.example.com/sitemap.xml",
    kind=Kind.SITE,
    checked=Checked.REAL,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Each page is fetched, and is a job if it has a JobPosting. Prefer a sitemap that lists only jobs.",
)
