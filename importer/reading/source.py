"""From a feed's address to its items: fetch every page, then stream them in batches."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from importer.errors import FeedError, NotAFeed, Offer
from importer.http.limits import MB, Limits
from importer.http.pace import LocalPace, Pace
from importer.http.secrets import find_keys, find_secrets, mask_secrets, redact_url
from importer.reading.completeness import Tally
from importer.reading.detection import read_page
from importer.reading.document import Document
from importer.reading.engine.lists import read_saved
from importer.reading.engine.memory import Memory
from importer.reading.identity import item_maker
from importer.reading.item import Context, Item
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page
from importer.reading.platforms import registry
from importer.reading.platforms.declaration import Platform
from importer.reading.rules import Rules
from importer.reading.text.plain import one_line

__all__ = ["PARSER_VERSION", "Item", "Reading", "Source", "discover", "open_feed"]

# Raise this when a change to a format or a platform should make every feed read its items again.
PARSER_VERSION = 2
_BATCH_BYTES = 3 * MB

Look = Callable[[Document], None]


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
    # Opens a file that is not on this machine's disk, such as an upload.
    opener: Callable[[], IO[bytes]] | None = field(default=None, repr=False, compare=False)

    def open_file(self) -> IO[bytes]:
        return self.opener() if self.opener else Path(self.location).open("rb")

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same bytes could give different listings."""
        rules = [self.rules.include, self.rules.exclude]
        parts = [PARSER_VERSION, self.location, self.mapping, rules, self.default_company or None]
        if self.platform or self.default_country:
            parts += [self.platform or None, self.default_country or None]
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@dataclass
class Reading:
    """A fetched feed. Nothing here touches the network."""

    source: Source
    limits: Limits
    pages: list[Page]
    # Whether it held all that the feed is meant to supply. This is final once the last batch has been read.
    complete: bool = True
    etag: str | None = None
    last_modified: str | None = None
    _pages_done: int = 0
    # A sentence that says why listings may be missing, or "" for a complete read.
    incomplete_because: str = ""
    # Sentences about what else went wrong without failing the read, such as details that could not be had.
    notes: list[str] = field(default_factory=list)
    # The boards that a page with a few jobs of its own links to.
    offers: list[Offer] = field(default_factory=list)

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
        with errors_without_secrets(self.source):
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
        tally = Tally(self.pages)
        for number, page in enumerate(self.pages):
            make_item = item_maker(page, self._context())
            for raw in page.listings:
                item = make_item(raw)
                if item.size > self.limits.max_item_bytes:
                    item.raw = item.raw._replace(fault=too_large)
                tally.count(number, item.key)
                yield item
            self._pages_done += 1
        if reason := self.incomplete_because or tally.objection():
            self.complete, self.incomplete_because = False, without_secrets(reason, self.source)

    def _context(self) -> Context:
        source, mapping = self.source, _mapping(self.source)
        return Context(
            fingerprint=source.fingerprint,
            default_company=source.default_company,
            default_country=source.default_country,
            date_format=mapping.date_format if mapping else None,
            secrets=() if source.is_file else find_keys(source.location, source.headers),
        )


@contextmanager
def open_feed(
    source: Source,
    limits: Limits,
    *,
    pace: Pace | None = None,
    memory: Memory | None = None,
    wanted: int | None = None,
    look: Look | None = None,
) -> Iterator[Reading]:
    """Fetch a feed, with its pages and details, into temporary files that last as long as the block.

    An import passes the pace that all workers share, and a memory that lasts. A preview may say how many
    items it wants, which spares the other requests, and may `look` at the first page before it is read.
    """
    with ExitStack() as files:
        with errors_without_secrets(source):
            if source.is_file:
                reading = _read_file(source, limits, files, look)
            else:
                pace, memory = pace or LocalPace(), memory or Memory()
                reading = _read_url(source, limits, files, pace, memory, wanted, look)
        yield reading


def read_first_page(source: Source, document: Document) -> Reading:
    """Read a page that has been fetched already, so that another mapping can be tried with no request."""
    with errors_without_secrets(source):
        return Reading(source, document.limits, [read_page(document, _mapping(source))])


def discover(address: str, limits: Limits, pace: Pace | None = None) -> list[Offer]:
    """What can be added as a feed for any address: a board, one job, a careers page or a feed.

    It makes no request for an address that a platform knows. Raises FeedError if there is nothing.
    """
    from importer.reading.engine.discovery import board_at

    if board := board_at(address):
        return [board]
    address = address.strip() if "://" in address else f"https://{address.strip()}"
    try:
        with open_feed(Source(address), replace(limits, window_pages=1), pace=pace, wanted=0) as reading:
            return [*reading.offers, Offer(address, reading.format_name)]
    except NotAFeed as error:
        return error.offers


def _read_file(source: Source, limits: Limits, files: ExitStack, look: Look | None) -> Reading:
    try:
        file = files.enter_context(source.open_file())
        if not file.seekable():
            pipe, file = file, files.enter_context(TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(pipe, file)
    except OSError as error:
        looks_like_address = re.match(r"www\.|[\w-]+(?:\.[\w-]+)+[/?]", source.location)
        hint = " (an address starts with https://)" if looks_like_address else ""
        name = redact_url(source.location)
        raise FeedError(f"The file {name} cannot be read: {error.strerror}{hint}.") from None
    document = Document(file, limits)
    if look:
        look(document)
    step = read_saved(document, _platform(source), _mapping(source))
    unread = "The feed has more pages, which were not read." if step.next_request else ""
    return Reading(source, limits, [step.page], not unread, incomplete_because=unread)


def _read_url(
    source: Source,
    limits: Limits,
    files: ExitStack,
    pace: Pace,
    memory: Memory,
    wanted: int | None,
    look: Look | None,
) -> Reading:
    # Imported here because requests is slow to load, and a file does not need it.
    from importer.reading.engine.reader import Reader

    fetched = Reader(
        address=source.location.strip(),
        headers=source.headers,
        platform=_platform(source),
        mapping=_mapping(source),
        limits=limits,
        pace=pace,
        memory=memory,
        files=files,
        version=PARSER_VERSION,
        wanted=wanted,
        look=look,
    ).read(source.etag, source.last_modified)
    return Reading(
        source,
        limits,
        fetched.pages,
        not fetched.stopped,
        fetched.etag,
        fetched.last_modified,
        incomplete_because=fetched.stopped,
        notes=[without_secrets(note, source) for note in fetched.notes],
        offers=fetched.offers,
    )


def _platform(source: Source) -> Platform | None:
    if source.platform and source.mapping:
        raise FeedError("A feed is read by a platform or by a mapping, so give only one of them.")
    if source.platform:
        return registry.named(source.platform)
    # A mapping says how to read the very document at the address.
    return None if source.is_file or source.mapping else registry.for_address(source.location)


def _mapping(source: Source) -> FeedMapping | None:
    try:
        return FeedMapping.parse(source.mapping) if source.mapping else None
    except ValueError as error:
        raise FeedError(str(error)) from None


def without_secrets(sentence: str, source: Source, length: int = 1000) -> str:
    """A sentence may quote the feed, and a server can echo the key that it was sent."""
    secrets = () if source.is_file else find_secrets(source.location, source.headers)
    return one_line(mask_secrets(sentence, secrets), length)


@contextmanager
def errors_without_secrets(source: Source) -> Iterator[None]:
    try:
        yield
    except FeedError as error:
        error.args = (without_secrets(str(error), source),)
        raise
