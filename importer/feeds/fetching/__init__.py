"""Fetches a stored feed, at the pace that all workers share and with what earlier imports have kept."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from importer.errors import Postponed
from importer.feeds.fetching.memory import StoredMemory
from importer.feeds.fetching.pace import SharedPace
from importer.feeds.models import Feed
from importer.http.limits import Limits
from importer.reading.source import Reading, Source, open_feed
from scheduler.errors import Defer

# A wait of more seconds than this fails the import. A command sets it, because a person is waiting.
longest_wait: ContextVar[float] = ContextVar("longest_wait", default=math.inf)


@contextmanager
def fetch(feed: Feed, source: Source) -> Iterator[Reading]:
    """Raises Defer when the feed's host needs a wait. The task's next run goes on from there."""
    memory = StoredMemory(feed)
    with ExitStack() as files:
        try:
            reading = files.enter_context(
                open_feed(source, Limits.from_settings(), pace=SharedPace(), memory=memory)
            )
        except Exception as error:
            if isinstance(error, Postponed) and error.seconds <= longest_wait.get():
                raise Defer(error.seconds, memory.with_progress(error.reason)) from None
            memory.finish()
            raise
        memory.finish()
        yield reading
