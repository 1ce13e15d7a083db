"""The task that makes descriptions searchable."""

from datetime import timedelta

import dramatiq

from importer.search.indexing import search_follower


@dramatiq.actor(schedule=timedelta(minutes=1), time_limit=24 * 3_600_000)
def index_descriptions() -> int:
    return search_follower().work()
