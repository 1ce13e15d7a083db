"""One feed's details, and the progress of its import, kept in the database."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError
from django.utils import timezone

from importer.errors import FeedError
from importer.feeds.importing.intake import progressed
from importer.feeds.models import Detail, Feed, PausedRead, SavedPage
from importer.reading.engine.memory import Memory, SavedAnswer, Stamp
from importer.reading.item import RawListing
from scheduler.running import current_run, fenced, report_progress

# Older pages say too little about today's list, so the read starts again.
_PAGES_LAST = timedelta(hours=12)


class StoredMemory(Memory):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        run = current_run()
        self._feed = feed
        self._task_id = run.message_id if run else ""
        self._progress = ""
        self._paused = PausedRead.objects.filter(feed=feed).first()
        if self._paused and (
            self._paused.task_id != self._task_id or self._paused.started_at < self.now() - _PAGES_LAST
        ):
            self.finish()
        self._refusals = self._paused.refusals if self._paused else 0
        self.started_at = self._paused.started_at if self._paused else self.started_at

    def now(self) -> datetime:
        return timezone.now()

    def report(self, done: int, total: int | None, text: str) -> None:
        self._progress = text
        report_progress(done, total, text)
        progressed.send(self._feed, done=done, total=total, text=text)

    def with_progress(self, reason: str) -> str:
        return f"{reason} ({self._progress.lower()})" if self._progress else reason

    def stamps(self) -> dict[bytes, Stamp]:
        rows = self._feed.details.values_list("key", *Stamp._fields)
        return {bytes(key): Stamp(bytes(digest), *rest) for key, digest, *rest in rows}

    def details(self, keys: Collection[bytes]) -> dict[bytes, RawListing]:
        rows = self._feed.details.filter(key__in=keys).values_list("key", "text")
        return {bytes(key): _listing(text) for key, text in rows if text}

    def keep(self, key: bytes, stamp: Stamp, detail: RawListing | None) -> None:
        values: dict[str, Any] = stamp._asdict()
        if detail is not None:
            values["text"] = json.dumps({name: text for name, text in detail._asdict().items() if text})
        with _writing():
            Detail.objects.bulk_create(
                [Detail(feed=self._feed, key=key, **values)],
                update_conflicts=True,
                unique_fields=["feed", "key"],
                update_fields=list(values),
            )

    def forget(self, keys: Collection[bytes]) -> None:
        self._feed.details.filter(key__in=keys).delete()

    def saved_answer(self, key: bytes) -> SavedAnswer | None:
        page = self._paused.pages.filter(key=key).first() if self._paused else None
        return SavedAnswer(key, page.url, page.charset, bytes(page.body)) if page else None

    def saved_cookies(self) -> list[dict[str, Any]]:
        return json.loads(self._paused.cookies) if self._paused else []

    def save(self, answers: Iterable[SavedAnswer], cookies: list[dict[str, Any]]) -> None:
        state = {"task_id": self._task_id, "started_at": self.started_at, "refusals": self._refusals}
        with _writing():
            self._paused, _ = PausedRead.objects.update_or_create(
                feed=self._feed, defaults={**state, "cookies": json.dumps(cookies)}
            )
            for answer in answers:
                SavedPage.objects.create(read=self._paused, **answer._asdict())

    def note_answer(self) -> None:
        self._refusals = 0

    def refusals(self) -> int:
        self._refusals += 1
        return self._refusals

    def finish(self) -> None:
        """The read is over, well or badly, so the next one starts from the first page."""
        if self._paused:
            PausedRead.objects.filter(feed=self._feed).delete()
            self._paused = None


def _listing(text: str) -> RawListing:
    stated = json.loads(text)
    return RawListing._make(stated.get(name, "") for name in RawListing._fields)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        with fenced():
            yield
    except IntegrityError:
        raise FeedError("The feed was removed during its import.") from None
