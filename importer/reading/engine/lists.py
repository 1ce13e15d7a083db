"""From one answer to a page of listings, through the feed's platform or through the document's format."""

import re
from collections.abc import Iterable
from io import BytesIO
from itertools import islice

from importer.errors import FeedError
from importer.reading.detection import read_page, with_few_empty_items
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page
from importer.reading.paging import Step
from importer.reading.platforms import registry
from importer.reading.platforms.declaration import Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer

# A list that has more pages or details is held in memory, so this bounds one page of it.
_MOST_ENTRIES = 100_000
_SITEMAP = re.compile(
    r"(?>\s+|\ufeff|<\?.*?>|<!--.*?-->)*+<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]", re.DOTALL
)


def platform_of_content(document: Document) -> Platform | None:
    """A sitemap is of no use without its pages, so it is read as a platform wherever it is found."""
    return registry.named("sitemap") if _SITEMAP.match(document.head) else None


def read_step(
    answer: Answer, platform: Platform | None, mapping: FeedMapping | None, *, is_first: bool = False
) -> Step:
    document = answer.document
    if not platform:
        return Step.of(read_page(document, mapping))
    found = platform.read_list(answer)
    if found is None:
        # An empty answer is worth another try, as it is for any feed.
        raise FeedError(_not_a_list(document, platform), retryable=not document.head.strip())
    if is_first and not found.next_request and not platform.read_detail:
        # A whole board may be a large document, whose entries are streamed.
        return Step(_page(document, platform, found, (entry.listing for entry in found.entries)))
    entries = list(islice(found.entries, _MOST_ENTRIES + 1))
    if len(entries) > _MOST_ENTRIES:
        raise FeedError(f"A page of the list has more than the limit of {_MOST_ENTRIES:,} entries.")
    document.file.close()
    # A list can have thousands of pages, so nothing of the document is held but its address and size.
    spent = Document(BytesIO(), document.limits, document.url)
    spent.size = document.size
    page = _page(spent, platform, found, [entry.listing for entry in entries])
    return Step(page, found.next_request, entries)


def read_saved(document: Document, platform: Platform | None, mapping: FeedMapping | None) -> Step:
    """A file, which may hold a platform's list or one of its details. It leads to no request."""
    platform = platform or (None if mapping else platform_of_content(document))
    if not platform:
        return Step.of(read_page(document, mapping))
    answer = Answer(document)
    if found := platform.read_list(answer):
        return Step(_page(document, platform, found, map(_without_detail, found.entries)), found.next_request)
    if platform.read_detail and (detail := platform.read_detail(answer)):
        # One job says nothing about the others, so it is no snapshot.
        return Step(Page(document, f"{platform.title} job", [detail]))
    raise FeedError(_not_a_list(document, platform))


def _page(document: Document, platform: Platform, found: ListPage, listings: Iterable[RawListing]) -> Page:
    return Page(
        document,
        platform.format_name,
        with_few_empty_items(listings),
        platform.is_snapshot,
        home_url=found.home_url,
        evidence=found.evidence,
    )


def _without_detail(entry: Entry) -> RawListing:
    if entry.detail and not entry.listing.title:
        return entry.listing._replace(unlisted="Only its page can tell, and a file's pages are not fetched.")
    return entry.listing


def _not_a_list(document: Document, platform: Platform) -> str:
    title = re.search(r"<title[^>]{0,100}>\s*([^<]{1,200}?)\s*<", document.head, re.IGNORECASE)
    what = f' ("{title[1]}")' if title else "" if document.head.strip() else " (it is empty)"
    return f"The document{what} is not a list of jobs from {platform.title}, as at {platform.example}."
