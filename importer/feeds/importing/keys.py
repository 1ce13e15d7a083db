"""The keys of a feed's stored copies, ticked off as an import sees them.

An unchanged item is known by its digest and costs no write. So no column says when a copy was last seen:
what has gone missing is what is left here at the end.
"""

from typing import Literal

from django.db import connection

from importer.feeds.models import Feed
from importer.reading.item import Item

_SEEN = b"seen"
_SEEN_NEW = b"new"
_KEYS = """
    COPY (SELECT key, digest, grace_until IS NULL FROM feeds_copy
        WHERE feed_id = %s AND (grace_until IS NULL OR is_open)) TO STDOUT BINARY"""


class StoredKeys:
    def __init__(self, feed: Feed) -> None:
        # Each present key's digest, until the key is seen.
        self._digests: dict[bytes, bytes | None] = {}
        # Copies that an earlier import missed, and that are still open.
        self._missing: set[bytes] = set()
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy(_KEYS, [feed.pk]) as rows,
        ):
            rows.set_types(["bytea", "bytea", "bool"])
            for key, digest, is_present in rows.rows():
                if is_present:
                    self._digests[key] = digest
                else:
                    self._missing.add(key)
        self.present = len(self._digests)
        self.has_any = bool(self._digests or self._missing)

    def see(self, item: Item) -> Literal["duplicate", "unchanged", "changed", "new"]:
        """An item that comes back after its copy has closed counts as new here."""
        key = item.key
        if key not in self._digests:
            is_back = key in self._missing
            self._digests[key] = _SEEN if is_back else _SEEN_NEW
            return "changed" if is_back else "new"
        digest = self._digests[key]
        if digest is _SEEN or digest is _SEEN_NEW:
            return "duplicate"
        self._digests[key] = _SEEN
        return "unchanged" if digest == item.digest else "changed"

    def is_new(self, key: bytes) -> bool:
        return self._digests.get(key) is _SEEN_NEW

    def was_missing(self, key: bytes) -> bool:
        return key in self._missing

    def newly_missing(self) -> list[bytes]:
        return [
            key for key, digest in self._digests.items() if digest is not _SEEN and digest is not _SEEN_NEW
        ]

    def unseen(self) -> set[bytes]:
        """The keys of the copies that are present or open, and that no item has had."""
        return {*self.newly_missing(), *(key for key in self._missing if key not in self._digests)}
