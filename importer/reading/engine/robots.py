"""What a site's robots.txt allows, as RFC 9309 lays down."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from importer.errors import Challenged, Disallowed, FeedError, Postponed
from importer.reading.document import Document
from importer.reading.platforms.exchange import Request

if TYPE_CHECKING:
    from protego import Protego

_AGENT = "Jobmill"
# The RFC asks a reader to heed at least this much of the file.
_LENGTH = 512 * 1024


class Robots:
    """Fetches each site's file once, when its first page is wanted.

    `fetch` gives an empty document for a site with no file, which allows everything.
    """

    def __init__(self, fetch: Callable[[Request], Document]) -> None:
        self._fetch = fetch
        self._sites: dict[str, Protego | FeedError] = {}

    def check(self, url: str) -> float | None:
        """Raises Disallowed if the page may not be fetched. Returns the seconds to leave between pages."""
        rules = self._rules(url)
        if not rules.can_fetch(url, _AGENT):
            raise Disallowed("The site's robots.txt does not allow Jobmill to fetch this page.")
        return min(rules.crawl_delay(_AGENT) or 0, 3600) or None

    def sitemaps(self, url: str) -> list[str]:
        return list(self._rules(url).sitemaps)

    def _rules(self, url: str) -> "Protego":
        from protego import Protego

        parts = urlsplit(url)
        site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        if site not in self._sites:
            try:
                self._sites[site] = Protego.parse(self._text(site))
            except Postponed:
                raise
            except FeedError as error:
                self._sites[site] = error
        if isinstance(rules := self._sites[site], FeedError):
            raise rules
        return rules

    def _text(self, site: str) -> str:
        try:
            document = self._fetch(Request(f"{site}/robots.txt", headers={"Accept": "text/plain, */*"}))
        except (Postponed, Challenged):
            raise
        except FeedError as error:
            raise FeedError(
                f"The site's robots.txt cannot be read, so its pages are not fetched. {error}",
                retryable=error.retryable,
                retry_after=error.retry_after,
            ) from None
        text = ""
        with document.file:
            for chunk in document.chunks():
                text += chunk
                if len(text) >= _LENGTH:
                    break
        return text
