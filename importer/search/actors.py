"""The task that makes descriptions searchable."""

from datetime import timedelta

import dramatiq

from importer.search.indexing import index_batch
from scheduler.running import report_progress


@dramatiq.actor(schedule=timedelta(minutes=1), time_limit=24 * 3_600_000)
def index_descriptions() -> int:
    indexed = 0
    while batch := index_batch():
        indexed += batch
        report_progress(indexed, text="listings indexed")
    return indexed
