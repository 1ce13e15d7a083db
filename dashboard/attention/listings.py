"""Background work on the listings that has not caught up, so that readers do not see the whole truth yet."""

from collections.abc import Iterator
from datetime import timedelta

from dashboard.attention.concern import Concern, Kind
from importer.listings import rederivation
from importer.listings.followers.registry import active_followers

LONGEST_FOLLOWER_LAG = timedelta(minutes=2)
MOST_CHANGES_COUNTED = 5_000


def lagging_followers() -> Iterator[Concern]:
    for name, follower in active_followers().items():
        if name == "mirror":  # It has a concern of its own, which also covers logs and deliveries.
            continue
        backlog = follower.backlog(MOST_CHANGES_COUNTED)
        if backlog.lag_seconds > LONGEST_FOLLOWER_LAG.total_seconds():
            cause = f"It has not caught up with the latest changes to listings: {backlog.summary()}."
            yield Concern(
                Kind.FOLLOWER, f"The follower {name} is behind", cause, f"jobmill followers sync {name}", name
            )


def deriving_again() -> Iterator[Concern]:
    if progress := rederivation.progress():
        done = f"{progress.done:,} of {progress.total:,} are done."
        cause = f"{done} Workers do the rest, and fetch nothing. Until then, some lack the newest fields."
        yield Concern(Kind.DERIVING, "The listings are being derived again", cause, "jobmill status")
