"""One of a channel's files as it is now: its tag, its date, and its bytes in flat memory."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from importer.publish.channels.models import Channel, Edition
from importer.publish.files import records
from importer.publish.files.catalogue import contents_of
from importer.publish.files.layout import Masthead, Record
from importer.publish.spool import Spool
from importer.search.results.time_limit import time_limit

BATCH = 500
TIME_LIMIT = "60s"
# Raise this when a format changes, or readers who hold a file would be told that it is still the same.
VERSION = 1


class ChannelFile:
    """Which listings it holds is settled when it is made. Close it afterwards."""

    def __init__(self, channel: Channel, name: str) -> None:
        """Raises NoSuchFile, or SelectionError if the channel's `where` takes too long."""
        self.channel, self.name = channel, name
        with time_limit(TIME_LIMIT):
            self.layout, listings, version = contents_of(channel, name)
            self._spool = Spool(listings)
        self.count = self._spool.count
        try:
            made_from = json.dumps(
                [VERSION, version, channel.as_json(), self._spool.digest()], sort_keys=True
            )
            self.tag = sha256(made_from.encode()).hexdigest()[:32]
            self.changed_at = self._first_seen()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._spool.close()

    def pieces(self, address_of: Callable[[str], str]) -> Iterator[bytes]:
        """After a failure it gives an end that no parser accepts, and then raises."""
        layout, before = self.layout, b""
        between = layout.encode(layout.between_items)
        yield layout.encode(layout.head(Masthead(self.channel, address_of, self.changed_at)))
        try:
            for ids in self._spool.batches(BATCH):
                # Joined as text, one item's wide character would make the whole batch slow to encode.
                if items := [layout.encode(layout.item(record)) for record in self._records(ids)]:
                    yield before + between.join(items)
                    before = between
        except Exception:
            yield layout.encode(layout.broken_tail)
            raise
        yield layout.encode(layout.tail)

    def _records(self, ids: list[str]) -> list[Record]:
        """A listing that has been closed or hidden since the file was begun is left out."""
        found = records.by_id(ids, self.layout.fields)
        return [self.channel.present(found[pk]) for pk in ids if pk in found]

    def _first_seen(self) -> datetime:
        """HTTP's dates have whole seconds, so two editions never share one, even if that puts a date ahead."""
        now = timezone.now().replace(microsecond=0)
        key = {"channel": self.channel, "file": self.name}
        edition, _ = Edition.objects.get_or_create(**key, defaults={"tag": self.tag, "since": now})
        if edition.tag != self.tag:
            with transaction.atomic():
                edition = Edition.objects.select_for_update().filter(**key).first() or edition
                if edition.tag != self.tag:
                    edition.since = max(now, edition.since + timedelta(seconds=1))
                    Edition.objects.filter(**key).update(tag=self.tag, since=edition.since)
        return edition.since
