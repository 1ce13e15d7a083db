"""Recognises items whose keys have changed, as when a mapping gains an `id`, so that no listing is doubled.

Only at the end of a read is it known which stored keys are gone. So items with unknown keys wait in a
temporary file until then, and each takes over the copy of a gone key that is the same job.
"""

import pickle
from collections import defaultdict
from collections.abc import Hashable, Iterator
from datetime import datetime
from tempfile import TemporaryFile
from typing import Self

from importer.feeds.importing.keys import StoredKeys
from importer.feeds.models import Feed
from importer.listings.derivation import match_key
from importer.listings.entries import PackedEntry
from importer.listings.store import queries
from importer.listings.store.drafts import stated_by
from importer.listings.store.lock import listings_lock

_BATCH = 500
# An item's entry, and the key that it would have without its id.
Stranger = tuple[PackedEntry, bytes]


class Strangers:
    def __enter__(self) -> Self:
        self._file = TemporaryFile()
        self._batches = 0
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, strangers: list[Stranger]) -> None:
        pickle.dump(strangers, self._file)
        self._batches += 1

    def reidentified(self, feed: Feed, stored: StoredKeys, now: datetime) -> Iterator[list[PackedEntry]]:
        """The entries in batches, each after its old copy, if it has one, has been given its key."""
        if not self._batches:
            return
        gone = _GoneCopies(feed, stored.unseen(), now)
        self._file.seek(0)
        for _ in range(self._batches):
            strangers: list[Stranger] = pickle.load(self._file)
            with listings_lock():
                # A closed copy may have the new key already.
                known = queries.listings_by_key(feed.pk, [entry.key for entry, _ in strangers])
                moves = [
                    {"old": old, "new": entry.key}
                    for entry, key_without_id in strangers
                    if entry.key not in known and (old := gone.take(entry, key_without_id))
                ]
                queries.change_keys(feed.pk, moves)
            yield [entry for entry, _ in strangers]


class _GoneCopies:
    def __init__(self, feed: Feed, keys: set[bytes], now: datetime) -> None:
        self._untaken = keys
        self._by_likeness: defaultdict[Hashable, list[bytes]] = defaultdict(list)
        ordered = list(keys)
        for start in range(0, len(ordered), _BATCH):
            copies = feed.copies.filter(key__in=ordered[start : start + _BATCH])
            for key, fields in stated_by(copies, feed.pk, now):
                likeness = match_key(fields) or (fields.title, fields.company, fields.location)
                self._by_likeness[likeness].append(key)

    def take(self, entry: PackedEntry, key_without_id: bytes) -> bytes | None:
        likeness = entry.match_key or entry.listing_values("title", "company", "location")
        for key in (key_without_id, *self._by_likeness.get(likeness, ())):
            if key in self._untaken:
                self._untaken.remove(key)
                return key
        return None
