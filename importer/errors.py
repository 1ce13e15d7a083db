"""The two ways in which reading goes wrong: for a whole feed, or for one item."""


class FeedError(Exception):
    """The feed cannot be read. The message is one sentence that holds no secret."""

    def __init__(self, message: str, *, retryable: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after


class BadItem(Exception):
    """One item cannot become a listing. The rest of its feed is unharmed."""


def cut_short(reason: str) -> FeedError:
    return FeedError(f"The feed was cut short: {reason}.", retryable=True)
