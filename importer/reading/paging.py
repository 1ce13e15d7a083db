"""Following a feed from page to page, within bounds."""

from collections.abc import Callable

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.reading.page import Page


def follow_pages(first: Page, fetch: Callable[[str], Page], limits: Limits) -> tuple[list[Page], bool]:
    """The pages, and whether they hold all that the feed is meant to supply."""
    pages = [first]
    visited = {first.document.url}
    while url := pages[-1].next_url:
        # A board's archive has no end, and its latest pages are a window like any other.
        if not first.is_snapshot and len(pages) >= limits.window_pages:
            break
        if url in visited:
            return pages, False
        if len(pages) >= limits.max_pages:
            raise FeedError(f"The feed has more pages than {limits.describe('max_pages')}.")
        visited.add(url)
        page = fetch(url)
        # A server that ignores the paging parameters sends the same page for ever.
        if page.document.head == pages[-1].document.head:
            return pages, False
        pages.append(page)
        if sum(page.document.held_bytes for page in pages) > limits.max_json_bytes:
            raise FeedError(f"The feed's pages are together larger than {limits.describe('max_json_bytes')}.")
    return pages, True
