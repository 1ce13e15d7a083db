"""What the feed form shows beside itself: the first listings and, where a mapping is needed, a sample item."""

from dataclasses import replace
from typing import Any

from importer.errors import FeedError, NotAFeed
from importer.feeds import operations
from importer.feeds.models import Feed
from importer.feeds.preview import preview
from importer.http.limits import Limits
from importer.http.secrets import redact_url
from importer.reading.inspection import inspect_feed

PREVIEWED_ITEMS = 10
PREVIEW_SECONDS = 60


def previewed(feed: Feed) -> dict[str, Any]:
    found: dict[str, Any] = {"same_address": same_address_warning(feed)}
    needs_sample = bool(feed.mapping)
    try:
        found["preview"] = preview(feed.as_source(), _limits(), PREVIEWED_ITEMS)
    except NotAFeed as error:
        return found | {"offers": [each._replace(address=redact_url(each.address)) for each in error.offers]}
    except FeedError as error:
        found["failure"] = str(error)
        needs_sample = not (error.retryable or feed.platform)
    return found | sampled(feed) if needs_sample else found


def sampled(feed: Feed) -> dict[str, Any]:
    try:
        return {"inspection": inspect_feed(feed.as_source(), _limits())}
    except FeedError:  # A preview says why the feed cannot be read.
        return {}


def same_address_warning(feed: Feed) -> str:
    others = operations.same_address(feed)
    return f"This address is already read by {', '.join(others)}, so it is fetched twice." if others else ""


def _limits() -> Limits:
    """Someone is waiting, so only one page is read, and it is given up sooner than in an import."""
    limits = Limits.from_settings()
    return replace(limits, max_pages=1, download_seconds=min(limits.download_seconds, PREVIEW_SECONDS))
