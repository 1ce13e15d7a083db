"""Takes a fetched feed's items into the store, reading only those that are new or changed."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from itertools import starmap
from typing import Any

from django.conf import settings
from django.dispatch import Signal
from django.utils import timezone

from importer.errors import FeedError
from importer.feeds import history
from importer.feeds.importing import closing
from importer.feeds.importing.helper import Helper
from importer.feeds.importing.keys import StoredKeys
from importer.feeds.importing.left_out import Sieve
from importer.feeds.importing.readahead import read_ahead
from importer.feeds.importing.strangers import Strangers
from importer.feeds.models import Feed, ImportLog
from importer.http.limits import MB
from importer.listings.entries import PackedEntry, Packing
from importer.listings.store.batch import store_packed
from importer.listings.store.lock import listings_lock
from importer.reading.item import Item
from importer.reading.source import Reading
from scheduler.running import fenced, report_progress

BATCH = 500
# With fewer items to read than this, a helper process would cost more time to start than it saves.
HELPED_FROM = 5_000
# The batches that may wait before and after they are derived. With a helper, it takes so many to keep both cores
# at work while it starts.
WAITING_WITH_HELPER, WAITING_ALONE = (12, 4), (1, 1)

# For a progress bar in the importing process. Others read the progress from the task.
progressed = Signal()


@dataclass
class Batch:
    counts: Counter[str] = field(default_factory=Counter)
    entries: list[PackedEntry] = field(default_factory=list)
    filtered: list[bytes] = field(default_factory=list)  # Only the keys that the feed has a copy of.
    unreadable: list[bytes] = field(default_factory=list)  # Likewise.
    failures: list[dict[str, Any]] = field(default_factory=list)
    # The keys that may be new ones of stored jobs, each with the key that its item has without its id.
    strangers: dict[bytes, bytes] = field(default_factory=dict)
    progress: tuple[int, int] | None = None  # The reading's, when the batch had been parsed.


class Intake:
    def __init__(self, feed: Feed, reading: Reading, log: ImportLog, now: datetime) -> None:
        self.feed = feed
        self.reading = reading
        self.log = log
        self.now = now
        self.read_any = False
        self._stored = StoredKeys(feed)
        self._is_first = not (self._stored.has_any or feed.copies.exists())
        self._helper = Helper()
        self._unread = 0
        self._sieve = Sieve(reading.source.rules)
        self.present_before = self._stored.present
        # Under other settings, or another version of Jobmill, the same job may have another key.
        may_have_new_keys = self._stored.has_any and reading.source.fingerprint != feed.fingerprint
        self._strangers = Strangers() if may_have_new_keys else None

    def run(self) -> None:
        parsed, derived = WAITING_WITH_HELPER if settings.IMPORT_HELPER else WAITING_ALONE
        with self._strangers or nullcontext():
            # Later batches are parsed and derived while PostgreSQL stores this one.
            with (
                self._helper,
                read_ahead(starmap(self._submit, self._unread_items()), parsed) as submitted,
                read_ahead(starmap(self._collect, submitted), derived) as batches,
            ):
                for batch in batches:
                    self._store(batch)
            if self._strangers:
                for entries in self._strangers.reidentified(self.feed, self._stored, self.now):
                    self._store(Batch(entries=entries))
        with fenced():
            self._sieve.save(self.feed)

    def missing_keys(self) -> list[bytes]:
        """Those that were present before, and that this import has not seen."""
        return self._stored.newly_missing()

    def _unread_items(self) -> Iterator[tuple[list[Item], Batch]]:
        """The items that must be read, and a batch that accounts for the others.

        A stretch with few changes joins the next, since each batch costs a transaction.
        """
        unread: list[Item] = []
        batch = Batch()
        for items in self.reading.batches(BATCH):
            for item in items:
                sighting = self._stored.see(item)
                if sighting in ("duplicate", "unchanged"):
                    batch.counts[sighting] += 1
                elif self._sieve.leaves_out(item):
                    batch.counts["filtered"] += 1
                    batch.filtered += [item.key] * (sighting == "changed")
                else:
                    unread.append(item)
            if (
                len(unread) >= BATCH / 2
                or batch.counts.total() >= 10 * BATCH
                or sum(i.size for i in unread) > MB
            ):
                yield unread, batch
                unread, batch = [], Batch()
        if unread or batch.counts:
            yield unread, batch

    def _submit(self, items: list[Item], batch: Batch) -> tuple[Batch, Callable[[], Packing]]:
        if self._strangers:
            batch.strangers = {i.key: i.key_without_id for i in items if self._stored.is_new(i.key)}
        self._unread += len(items)
        done, total = batch.progress = self.reading.progress()
        # The rest of the feed is taken to have the same share of items to read.
        if self._unread * total > HELPED_FROM * done:
            self._helper.start()
        return batch, self._helper.submit(items, self.now)

    def _collect(self, batch: Batch, result: Callable[[], Packing]) -> Batch:
        packing = result()
        batch.entries = [entry for entry in packing.entries if entry.key not in batch.strangers]
        if self._strangers and batch.strangers:
            waiting = (entry for entry in packing.entries if entry.key in batch.strangers)
            self._strangers.add([(entry, batch.strangers[entry.key]) for entry in waiting])
        batch.failures = list(packing.failures.values())
        batch.unreadable = list(filter(self._stored.was_missing, packing.failures))
        batch.counts["failed"] = len(batch.failures)
        return batch

    def _store(self, batch: Batch) -> None:
        self.read_any |= bool(batch.entries or batch.counts["filtered"] or batch.counts["unchanged"])
        if batch.entries or batch.filtered or batch.unreadable:
            self._write(batch)
        else:
            history.count(self.log, batch.counts, batch.failures)
        (done, total), text = batch.progress or self.reading.progress(), f"{self.log.total_fetched:,} items"
        report_progress(done, total, text)
        progressed.send(self.feed, done=done, total=total, text=text)

    def _write(self, batch: Batch) -> None:
        with listings_lock():
            # From here the store no longer matches the old ETag, whether or not this import ends well.
            # The format tells an employer's board from an aggregator when these listings are grouped.
            if not Feed.objects.filter(pk=self.feed.pk).update(
                etag=None,
                last_modified=None,
                is_snapshot=self.feed.is_snapshot,
                format_name=self.reading.format_name,
            ):
                raise FeedError("The feed was removed during its import.")
            batch.counts.update(store_packed(self.feed, batch.entries, are_new=self._is_first))
            if batch.filtered:
                batch.counts["closed"] += closing.withdraw(self.feed, batch.filtered, self.now)
            if batch.unreadable:
                closing.note_present(self.feed, batch.unreadable)
            history.count(self.log, batch.counts, batch.failures)
            history.save(self.log, timezone.now())
