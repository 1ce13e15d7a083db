"""The two ways in which reading goes wrong: for a whole feed, or for one item."""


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


class BadItem(Exception):
    """One item cannot become a listing. The rest of its feed is unharmed."""


def cut_short(reason: str) -> FeedError:
    return FeedError(f"The feed was cut short: {reason}.", retryable=True)
