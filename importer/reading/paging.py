"""Following a feed from page to page, within bounds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from importer.errors import FeedError
from importer.http.limits import Limits
from importer.reading.page import Page
from importer.reading.platforms.declaration import Entry
from importer.reading.platforms.exchange import Request

_LOOPS = "The feed's pages lead back to one that was already read."


@dataclass(frozen=True)
class Step:
    """A page, and the request for the next one."""

    page: Page
    next_request: Request | None = None
    # A platform's entries, which are held in memory. None for a page whose listings are streamed later.
    entries: Sequence[Entry] | None = None

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(page, Request(page.next_url) if page.next_url else None)

    @property
    def held_bytes(self) -> int:
        if self.entries is None:
            return self.page.document.held_bytes
        return sum(len(text) for entry in self.entries for text in entry.listing)

    @property
    def jobs(self) -> int:
        """The entries that are known to be jobs, as those of a sitemap are not."""
        return sum(bool(entry.listing.title) for entry in self.entries or ())

    def repeats(self, earlier: "Step") -> bool:
        if self.entries is None or earlier.entries is None:
            return self.page.document.head == earlier.page.document.head
        return bool(self.entries) and self.entries == earlier.entries


def follow(
    first: Step, fetch: Callable[[Request], Step], limits: Limits, wanted: int | None = None
) -> tuple[list[Step], str]:
    """The pages, and a sentence if the paging stopped before the feed's end.

    A preview that wants only so many entries is spared the later pages.
    """
    steps = [first]
    visited = {Request(first.page.document.url)}
    held_bytes, entries = first.held_bytes, first.jobs
    most_pages = "max_pages" if first.entries is None else "platform_pages"
    while request := steps[-1].next_request:
        # A board's archive has no end, and its latest pages are a window like any other.
        if not first.page.is_snapshot and len(steps) >= limits.window_pages:
            break
        if wanted is not None and entries >= wanted:
            return steps, "The feed has more pages, which were not read."
        # A platform may ask for one address twice, as when the first answer only sets a cookie.
        if request in visited and (first.entries is None or len(steps) > 1):
            return steps, _LOOPS
        if len(steps) >= getattr(limits, most_pages):
            raise FeedError(f"The feed has more pages than {limits.describe(most_pages)}.")
        visited.add(request)
        step = fetch(request)
        # A server that ignores the paging parameters sends the same page for ever.
        if step.repeats(steps[-1]):
            return steps, _LOOPS
        steps.append(step)
        held_bytes += step.held_bytes
        entries += step.jobs
        if held_bytes > limits.max_json_bytes:
            raise FeedError(f"The feed's pages are together larger than {limits.describe('max_json_bytes')}.")
    return steps, ""


def follow_pages(first: Page, fetch: Callable[[str], Page], limits: Limits) -> tuple[list[Page], bool]:
    """`follow`, for pages that link to each other. Also says whether the last one was reached."""
    steps, stopped = follow(Step.of(first), lambda request: Step.of(fetch(request.url)), limits)
    return [step.page for step in steps], not stopped
