"""What a read remembers for later ones. Imports keep it in the database, which this package never touches."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from importer.reading.item import RawListing


class Stamp(NamedTuple):
    """When an entry's detail was last asked for, and how that went."""

    # A hash of what the list said then.
    digest: bytes
    asked_at: datetime
    # The requests that have failed in a row.
    failures: int = 0
    # False if the list has changed since the last request that succeeded.
    is_current: bool = True


class SavedAnswer(NamedTuple):
    # A hash of the request.
    key: bytes
    url: str
    charset: str | None
    body: bytes


class Memory:
    """Remembers nothing beyond one read, which suits a preview. Imports pass a subclass."""

    def __init__(self) -> None:
        # When the import first ran, however often it has been postponed since.
        self.started_at = self.now()
        self._details: dict[bytes, RawListing] = {}

    def now(self) -> datetime:
        return datetime.now(UTC)

    def report(self, done: int, total: int | None, text: str) -> None:
        """Called between requests. It may raise, to stop the read."""

    def stamps(self) -> dict[bytes, Stamp]:
        return {}

    def details(self, keys: Collection[bytes]) -> dict[bytes, RawListing]:
        return {key: self._details[key] for key in keys if key in self._details}

    def keep(self, key: bytes, stamp: Stamp, detail: RawListing | None) -> None:
        """With None for a failed request, the earlier detail stays."""
        if detail is not None:
            self._details[key] = detail

    def forget(self, keys: Collection[bytes]) -> None:
        """Drop the details of jobs that have left the list."""

    def saved_answer(self, key: bytes) -> SavedAnswer | None:
        """What an earlier run of this import got for a request of the list."""
        return None

    def saved_cookies(self) -> list[dict[str, Any]]:
        return []

    def save(self, answers: Iterable[SavedAnswer], cookies: list[dict[str, Any]]) -> None:
        """Called when the read stops early, so that it can go on from there."""

    def note_answer(self) -> None:
        """A request has succeeded."""

    def refusals(self) -> int | None:
        """Count a request to slow down, and return how many came in a row. None if this read cannot wait."""
        return None
