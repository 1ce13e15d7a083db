"""The two ways in which reading goes wrong: for a whole feed, or for one item."""

from collections.abc import Sequence
from typing import NamedTuple


class FeedError(Exception):
    """The feed cannot be read. The message is one sentence that holds no secret.

    `status` is the HTTP status with which the server refused the feed's own address. It is None for any
    other failure, a later page's included, so that a 404 here always means that the feed itself is gone.
    """

    def __init__(
        self,
        message: str,
        *,
        retryable: bool = False,
        retry_after: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after
        self.status = status


class Postponed(FeedError):
    """The read has to wait for its host. An import is deferred, and goes on from where it stopped."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(f"{reason}: try again in {seconds:,.0f} s.", retryable=True, retry_after=seconds)
        self.reason = reason
        self.seconds = seconds


class Challenged(FeedError):
    """The site answered with a test that is meant to keep programs out."""


class Disallowed(FeedError):
    """The site's robots.txt does not allow the page to be fetched."""


class UnknownFormat(FeedError):
    """The document can be parsed, but only a mapping can say what its items are."""


class Offer(NamedTuple):
    """An address that can be added as a feed, and what is there, such as "Lever board" or "sitemap"."""

    address: str
    what: str

    def __str__(self) -> str:
        return f"{self.address} ({self.what})"


class NotAFeed(FeedError):
    """The address is a web page that leads to something readable."""

    def __init__(self, message: str, offers: Sequence[Offer]) -> None:
        super().__init__(f"{message} Try instead: {', '.join(map(str, offers))}.")
        self.offers = list(offers)


class BadItem(Exception):
    """One item cannot become a listing. The rest of its feed is unharmed."""


def cut_short(reason: str) -> FeedError:
    return FeedError(f"The feed was cut short: {reason}.", retryable=True)
