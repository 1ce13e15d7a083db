"""From a feed's address to its items: fetch every page, then stream them in batches."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from importer.errors import FeedError
from importer.http.limits import MB, Limits
from importer.http.secrets import find_secrets, mask_secrets, public_url, redact_url
from importer.reading.detection import read_page
from importer.reading.document import Document
from importer.reading.item import Context, Item
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page
from importer.reading.rules import Rules
from importer.reading.text.links import absolute_link
from importer.reading.text.plain import one_line

__all__ = ["PARSER_VERSION", "Item", "Reading", "Source", "open_feed"]

# Raise this when a change to formats/ or normalise/ should make every feed read its items again.
PARSER_VERSION = 1
_BATCH_BYTES = 8 * MB


@dataclass(frozen=True)
class Source:
    """Where a feed is, and how to read it."""

    location: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    mapping: Mapping[str, object] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    default_company: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    is_file: bool = False
    # The name of the platform to read it as, where its address does not tell.
    platform: str | None = None
    default_country: str | None = None

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same bytes could give different listings."""
        rules = [self.rules.include, self.rules.exclude]
        parts = [PARSER_VERSION, self.location, self.mapping, rules, self.default_company or None]
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@dataclass
class Reading:
    """A fetched feed. Nothing here touches the network."""

    source: Source
    limits: Limits
    pages: list[Page]
    complete: bool = True
    etag: str | None = None
    last_modified: str | None = None
    _pages_done: int = 0

    @property
    def incomplete_because(self) -> str:
        """A sentence that says why listings may be missing, or "" for a complete read."""
        return "" if self.complete else "The feed has more pages, which were not read."

    @property
    def not_modified(self) -> bool:
        return not self.pages

    @property
    def format_name(self) -> str:
        return self.pages[0].format_name if self.pages else ""

    @property
    def is_snapshot(self) -> bool:
        return bool(self.pages) and self.pages[0].is_snapshot

    def progress(self) -> tuple[int, int]:
        """Bytes read so far, and bytes in all."""
        documents = [page.document for page in self.pages]
        done = sum(document.size for document in documents[: self._pages_done])
        done += sum(document.position for document in documents[self._pages_done :][:1])
        return done, sum(document.size for document in documents)

    def batches(self, size: int) -> Iterator[list[Item]]:
        """The items, once, in order. Damage raises FeedError before any item that it may have touched."""
        batch: list[Item] = []
        weight = 0
        with _errors_without_secrets(self.source):
            for item in self._items():
                batch.append(item)
                weight += item.size
                if len(batch) >= size or weight >= _BATCH_BYTES:
                    yield batch
                    batch, weight = [], 0
        if batch:
            yield batch

    def _items(self) -> Iterator[Item]:
        too_large = f"The item is larger than {self.limits.describe('max_item_bytes')}."
        for page in self.pages:
            context = self._context(page)
            for raw in page.listings:
                item = Item(raw, context)
                if item.size > self.limits.max_item_bytes:
                    item.raw = raw._replace(fault=too_large)
                yield item
            self._pages_done += 1

    def _context(self, page: Page) -> Context:
        base = public_url(page.document.url) or absolute_link(page.home_url, "")
        mapping = _mapping(self.source)
        return Context(
            fingerprint=self.source.fingerprint,
            # A link such as "#apply" would inherit the query, and any key in it.
            base_url=base.partition("?")[0],
            default_company=self.source.default_company,
            date_format=mapping.date_format if mapping else None,
            secrets=_secrets(self.source),
        )


@contextmanager
def open_feed(source: Source, limits: Limits) -> Iterator[Reading]:
    """Fetch a feed and all of its pages into temporary files, which last as long as the block."""
    with ExitStack() as files:
        with _errors_without_secrets(source):
            reading = (_read_file if source.is_file else _read_url)(source, limits, files)
        yield reading


def _read_file(source: Source, limits: Limits, files: ExitStack) -> Reading:
    try:
        file: IO[bytes] = files.enter_context(Path(source.location).open("rb"))  # noqa: SIM115
        if not file.seekable():
            pipe, file = file, files.enter_context(TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(pipe, file)
    except OSError as error:
        looks_like_address = re.match(r"www\.|[\w-]+(?:\.[\w-]+)+[/?]", source.location)
        hint = " (an address starts with https://)" if looks_like_address else ""
        name = redact_url(source.location)
        raise FeedError(f"The file {name} cannot be read: {error.strerror}{hint}.") from None
    page = read_page(Document(file, limits), _mapping(source))
    return Reading(source, limits, [page], complete=page.next_url is None)


def _read_url(source: Source, limits: Limits, files: ExitStack) -> Reading:
    # Imported here because requests is slow to load, and a file does not need it.
    from importer.reading.fetcher import Fetcher
    from importer.reading.paging import follow_pages

    mapping = _mapping(source)
    fetcher = Fetcher(source.location, source.headers, limits, files)
    download = fetcher.get_if_changed(source.etag, source.last_modified)
    if download is None:
        return Reading(source, limits, [], etag=source.etag, last_modified=source.last_modified)
    first = read_page(download.document, mapping)
    if first.next_url is None:
        return Reading(source, limits, [first], etag=download.etag, last_modified=download.last_modified)
    # No validators: the first page can stay the same while a later one changes.
    pages, complete = follow_pages(first, lambda url: read_page(fetcher.get(url), mapping), limits)
    return Reading(source, limits, pages, complete=complete)


def _mapping(source: Source) -> FeedMapping | None:
    try:
        return FeedMapping.parse(source.mapping) if source.mapping else None
    except ValueError as error:
        raise FeedError(str(error)) from None


def _secrets(source: Source) -> tuple[str, ...]:
    return () if source.is_file else find_secrets(source.location, source.headers)


@contextmanager
def _errors_without_secrets(source: Source) -> Iterator[None]:
    """Messages quote the feed, and a server can echo the key that it was sent."""
    try:
        yield
    except FeedError as error:
        error.args = (one_line(mask_secrets(str(error), _secrets(source)), 1000),)
        raise
