"""Fetches the details that are due, and joins each entry of the list to the detail that is known for it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import IO

from importer.errors import BadItem, Challenged, Disallowed, FeedError, Postponed
from importer.http.limits import MB, Limits
from importer.reading.engine.client import Client
from importer.reading.engine.memory import Memory, Stamp
from importer.reading.item import RawListing
from importer.reading.platforms.declaration import Entry, Platform, with_detail
from importer.reading.platforms.exchange import Answer

# After this many failures in a row the server is taken to be down, and the rest wait for the next import.
_MOST_FAILURES = 10
_LOADED_AT_ONCE = 200
# A person is waiting for such a preview, and a sitemap may have thousands of pages that are no jobs.
_SAMPLE_SECONDS = 20
# What is kept for a page that has turned out to hold no job.
_NO_JOB = RawListing()


def is_due(stamp: Stamp | None, digest: bytes, started_at: datetime, age: timedelta) -> bool:
    """Whether to ask for a detail in the import that started at this time."""
    if stamp is None or stamp.digest != digest:
        return True
    if stamp.failures > 2:
        age = min(age, timedelta(hours=2 ** min(stamp.failures - 2, 16)))
    elif stamp.failures:
        age = timedelta(0)
    return stamp.asked_at + age < started_at


class Details:
    """An entry with no title, as in a sitemap, is only a lead: its page says whether there is a job."""

    def __init__(
        self, platform: Platform, address: str, client: Client, memory: Memory, limits: Limits, version: int
    ) -> None:
        self._platform = platform
        self._address = address
        self._client = client
        self._memory = memory
        self._limits = limits
        self._version = version
        self._stamps = memory.stamps()
        self._reasons: Counter[str] = Counter()

    def fetch(self, entries: Sequence[Entry], wanted: int | None = None) -> list[str]:
        """Each detail is kept as it comes. Returns sentences about those that could not be had."""
        listed = {_key(entry): entry for entry in entries if entry.detail}
        started_at, age = self._memory.started_at, timedelta(days=self._limits.detail_days)
        self._memory.forget(
            [
                key
                for key, stamp in self._stamps.items()
                if key not in listed and stamp.asked_at < started_at - age
            ]
        )
        due = [k for k, e in listed.items() if is_due(self._stamps.get(k), self._digest(e), started_at, age)]
        # New jobs come first and those that keep failing last, in case this import does not get to all.
        due.sort(key=lambda key: (key in self._stamps, key in self._stamps and self._stamps[key].failures))
        left, failures, jobs = len(due), 0, 0
        stopped = ""
        for key in due:
            if stopped := stopped or self._reason_to_stop(failures, is_sample=wanted is not None):
                break
            if wanted is not None and jobs >= wanted:
                return self._notes(listed, 0, "")
            self._memory.report(len(listed) - left, len(listed), f"Fetching details, {left:,} to go")
            try:
                jobs += self._fetch_one(key, listed[key]) != _NO_JOB
                failures = 0
            except Postponed:
                raise
            except (FeedError, BadItem) as error:
                self._keep(key, listed[key], None)
                self._reasons[str(error)] += 1
                failures += isinstance(error, FeedError) and (error.retryable or error.status in (401, 403))
                if isinstance(error, Challenged) or getattr(error, "status", None) == 429:
                    stopped = "the server has turned Jobmill away"
            left -= 1
        return self._notes(listed, left, stopped)

    def joined(self, pages: Sequence[Sequence[Entry]], files: ExitStack) -> list[Iterator[RawListing]]:
        """Each page's listings. They wait in a file, since the memory cannot be asked while they are read."""
        file = files.enter_context(SpooledTemporaryFile(8 * MB))  # noqa: SIM115
        listings = []
        for entries in pages:
            start = file.tell()
            for first in range(0, len(entries), _LOADED_AT_ONCE):
                some = entries[first : first + _LOADED_AT_ONCE]
                details = self._memory.details([_key(entry) for entry in some if entry.detail])
                for entry in some:
                    if (listing := self._join(entry, details.get(_key(entry)))) is not None:
                        file.write(json.dumps(listing).encode() + b"\n")
            listings.append(_stored(file, start, file.tell()))
        return listings

    def unread_pages(self, entries: Sequence[Entry]) -> int:
        """How many entries are left out only because their pages have not been asked for yet."""
        return sum(bool(e.detail) and not e.listing.title and _key(e) not in self._stamps for e in entries)

    def _fetch_one(self, key: bytes, entry: Entry) -> RawListing:
        assert entry.detail
        assert self._platform.read_detail
        try:
            document = self._client.ask_once(entry.detail)
        except FeedError as error:
            if entry.listing.title or not (isinstance(error, Disallowed) or error.status in (404, 410)):
                raise
            self._reasons[str(error)] += isinstance(error, Disallowed)
            detail: RawListing | None = None
        else:
            with document.file:
                detail = self._platform.read_detail(Answer(document, entry.detail, self._address))
        if detail is None and entry.listing.title:
            raise BadItem(f"The answer is not a job from {self._platform.title}.")
        detail = _NO_JOB if detail is None else detail
        if sum(map(len, detail)) > self._limits.max_item_bytes:
            raise BadItem(f"The item is larger than {self._limits.describe('max_item_bytes')}.")
        self._keep(key, entry, detail)
        return detail

    def _keep(self, key: bytes, entry: Entry, detail: RawListing | None) -> None:
        stamp = Stamp(self._digest(entry), self._memory.now())
        if detail is None:
            earlier = self._stamps.get(key, stamp)
            is_current = earlier.is_current and earlier.digest == stamp.digest
            stamp = stamp._replace(failures=earlier.failures + 1, is_current=is_current)
        self._stamps[key] = stamp
        self._memory.keep(key, stamp, detail)

    def _join(self, entry: Entry, detail: RawListing | None) -> RawListing | None:
        listing, stamp = entry.listing, self._stamps.get(_key(entry))
        if not entry.detail:
            return listing
        if detail is None:
            if listing.title:
                return listing
            # A failed item counts as seen. For one that was not tried, see `unread_pages`.
            return listing._replace(fault="Its page could not be fetched or read.") if stamp else None
        if detail == _NO_JOB:
            return listing if listing.title else None
        if stamp and (not stamp.is_current or stamp.digest != self._digest(entry)):
            # The detail may be out of date, so it only fills the list's gaps.
            return with_detail(detail._replace(id=listing.id, link=listing.link or detail.link), listing)
        return with_detail(listing, detail)

    def _reason_to_stop(self, failures: int, *, is_sample: bool) -> str:
        if failures >= _MOST_FAILURES:
            return f"{failures} requests failed in a row"
        seconds = (self._memory.now() - self._memory.started_at).total_seconds()
        if is_sample and seconds > _SAMPLE_SECONDS:
            return f"a preview of a few items stops after {_SAMPLE_SECONDS} seconds"
        if seconds > self._limits.detail_seconds:
            return f"the import reached {self._limits.describe('detail_seconds')}"
        return ""

    def _notes(self, listed: dict[bytes, Entry], left: int, stopped: str) -> list[str]:
        notes = []
        failed = sum(bool(self._stamps[key].failures) for key in listed if key in self._stamps)
        if missing := max(failed, self._reasons.total()):
            reason = next(iter(+self._reasons), "")
            notes.append(f"{missing:,} of {len(listed):,} details could not be had. {reason}".strip())
        if left:
            notes.append(f"{left:,} details are left for a later import, because {stopped}.")
        return notes

    def _digest(self, entry: Entry) -> bytes:
        stated = sorted((name, text) for name, text in entry.listing._asdict().items() if text)
        # A list may tell of a change by something that is no field, such as a sitemap's lastmod.
        revision = entry.detail.notes.get("revision") if entry.detail else None
        return _hash([self._version, self._platform.name, self._address, stated, revision])


def _key(entry: Entry) -> bytes:
    return _hash(entry.listing.id or entry.listing.link or (entry.detail and entry.detail.url))


def _hash(value: object) -> bytes:
    return sha256(json.dumps(value).encode()).digest()[:16]


def _stored(file: IO[bytes], start: int, end: int) -> Iterator[RawListing]:
    file.seek(start)
    while file.tell() < end:
        yield RawListing._make(json.loads(file.readline()))
