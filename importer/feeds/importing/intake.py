"""Takes a fetched feed's items into the store, reading only those that are new or changed."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import starmap
from typing import Any

from django.db import connection
from django.dispatch import Signal
from django.utils import timezone

from importer.errors import BadItem, FeedError
from importer.feeds import history
from importer.feeds.importing import closing
from importer.feeds.importing.readahead import read_ahead
from importer.feeds.models import Feed, ImportLog
from importer.http.limits import MB
from importer.listings.store.batch import Entry, store_entries
from importer.listings.store.lock import listings_lock
from importer.normalise import normalise
from importer.reading.item import Item
from importer.reading.source import Reading
from scheduler.running import report_progress

BATCH = 500
_SHARE = 50
_SEEN = b"seen"

# For a progress bar in the importing process. Others read the progress from the task.
progressed = Signal()


@dataclass
class Batch:
    counts: Counter[str] = field(default_factory=Counter)
    entries: list[Entry] = field(default_factory=list)
    filtered: list[bytes] = field(default_factory=list)
    failures: list[dict[str, Any]] = field(default_factory=list)


class Intake:
    def __init__(self, feed: Feed, reading: Reading, log: ImportLog, now: datetime) -> None:
        self.feed = feed
        self.reading = reading
        self.log = log
        self.now = now
        # Each key's stored digest, until the key is seen. What is left at the end has gone missing.
        self._digests = _present_copies(feed)
        self.present_before = len(self._digests)
        self.read_any = False

    def run(self) -> None:
        # The next batch is read while PostgreSQL stores this one.
        with read_ahead(starmap(self._read, self._unread_items())) as batches:
            for batch in batches:
                self.read_any |= bool(batch.entries or batch.filtered or batch.counts["unchanged"])
                self._store(batch)
                (done, total), text = self.reading.progress(), f"{self.log.total_fetched:,} items"
                report_progress(done, total, text)
                progressed.send(self.feed, done=done, total=total, text=text)

    def missing_keys(self) -> list[bytes]:
        return [key for key, digest in self._digests.items() if digest is not _SEEN]

    def _unread_items(self) -> Iterator[tuple[list[Item], Counter[str]]]:
        """A stretch with few changes joins the next, since each batch costs a transaction."""
        unread: list[Item] = []
        counts: Counter[str] = Counter()
        for items in self.reading.batches(BATCH):
            for item in items:
                digest = self._digests.get(item.key)
                self._digests[item.key] = _SEEN
                if digest is _SEEN:
                    counts["duplicate"] += 1
                elif digest == item.digest:
                    counts["unchanged"] += 1
                else:
                    unread.append(item)
            if len(unread) >= BATCH / 2 or counts.total() >= 10 * BATCH or sum(i.size for i in unread) > MB:
                yield unread, counts
                unread, counts = [], Counter()
        if unread or counts:
            yield unread, counts

    def _read(self, items: list[Item], counts: Counter[str]) -> Batch:
        batch = Batch(counts)
        _sanitise_in_threads(items)
        for item in items:
            try:
                fields = normalise(item, self.now)
            except BadItem as error:
                batch.failures.append(
                    {"sourceId": item.source_id, "reason": str(error), "jobData": item.excerpt()}
                )
                continue
            if self.reading.source.rules.allows(fields):
                batch.entries.append(Entry.of(item, fields, is_snapshot=self.feed.is_snapshot, now=self.now))
            else:
                batch.filtered.append(item.key)
        counts.update(failed=len(batch.failures), filtered=len(batch.filtered))
        return batch

    def _store(self, batch: Batch) -> None:
        if not batch.entries and not batch.filtered:
            history.count(self.log, batch.counts, batch.failures)
            return
        with listings_lock():
            # From here the store no longer matches the old validators, whether or not this import ends well.
            if not Feed.objects.filter(pk=self.feed.pk).update(
                etag=None, last_modified=None, is_snapshot=self.feed.is_snapshot
            ):
                raise FeedError("The feed was removed during its import.")
            batch.counts.update(store_entries(self.feed, batch.entries))
            if batch.filtered:
                batch.counts["closed"] += closing.withdraw(self.feed, batch.filtered, self.now)
            history.count(self.log, batch.counts, batch.failures)
            history.save(self.log, timezone.now())


def _sanitise_in_threads(items: list[Item]) -> None:
    """nh3 frees the GIL, which pays only while no other thread wants it for long. So it is a step apart."""

    def sanitise(start: int) -> None:
        for item in items[start : start + _SHARE]:
            with suppress(BadItem):  # It is raised again when the item is normalised.
                item.description  # noqa: B018

    if len(items) > _SHARE:
        with ThreadPoolExecutor(2, "sanitiser") as threads:
            list(threads.map(sanitise, range(0, len(items), _SHARE)))


def _present_copies(feed: Feed) -> dict[bytes, bytes | None]:
    sql = "COPY (SELECT key, digest FROM feeds_copy WHERE feed_id = %s AND grace_until IS NULL) TO STDOUT BINARY"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(sql, [feed.pk]) as rows:
        rows.set_types(["bytea", "bytea"])
        return dict(rows.rows())
