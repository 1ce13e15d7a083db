"""One read of an address: its first page, the later ones, and then the details."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace

from importer.errors import FeedError, NotAFeed, Offer, Postponed
from importer.http.limits import Limits
from importer.http.pace import Pace
from importer.reading.detection import Syntax, syntax_of
from importer.reading.document import Document
from importer.reading.engine import discovery
from importer.reading.engine.client import Client
from importer.reading.engine.details import Details
from importer.reading.engine.lists import platform_of_content, read_step
from importer.reading.engine.memory import Memory
from importer.reading.engine.politeness import Politeness
from importer.reading.fetcher import Download, Fetcher, conditions
from importer.reading.item import RawListing
from importer.reading.mapping import FeedMapping
from importer.reading.page import Page
from importer.reading.paging import Step, follow
from importer.reading.platforms.declaration import Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.recognition import Recognised


@dataclass
class Fetched:
    # There are none if the server says that the feed has not changed.
    pages: list[Page]
    # Why the read stopped before the feed's end, if it did.
    stopped: str = ""
    etag: str | None = None
    last_modified: str | None = None
    notes: list[str] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)


@dataclass
class Reader:
    address: str
    headers: Mapping[str, str]
    platform: Platform | None
    mapping: FeedMapping | None
    limits: Limits
    pace: Pace
    memory: Memory
    files: ExitStack
    # Stored details are fetched again when this changes.
    version: int
    # How many items a preview wants, if not all.
    wanted: int | None = None
    # Sees the first page before it is read.
    look: Callable[[Document], None] | None = None

    def __post_init__(self) -> None:
        fetcher = Fetcher(self.address, self.headers, self.limits, self.files)
        self._politeness = Politeness(self.limits, self.platform, self.pace, self.memory)
        self._client = Client(fetcher, self._politeness, self.memory, self.limits, self.files)
        self._pages_read = 1
        self._has_started_again = False
        self._linked_boards: list[Offer] = []

    def read(self, etag: str | None, last_modified: str | None) -> Fetched:
        with self._keeping_progress():
            request = self.platform.first_request(self.address) if self.platform else Request(self.address)
            request, download = self._ask(request, conditions(etag, last_modified))
            if download is None:
                return Fetched([], etag=etag, last_modified=last_modified)
            try:
                first = self._first_step(Answer(download.document, request, self.address))
                return self._read_on(first, download)
            except FeedError as error:
                self._add_advice(error)
                # The feed's own address has answered, so no later status can mean that the feed is gone.
                error.status = None
                raise

    def _ask(self, request: Request, validators: Mapping[str, str]) -> tuple[Request, Download | None]:
        """Also gives the request that was answered, which may be the one to make instead of this."""
        if not (request.instead and self._client.was_answered(request.instead)):
            try:
                return request, self._client.ask_if_changed(
                    request, validators if request.method == "GET" else {}
                )
            except FeedError as error:
                if not request.instead or error.status not in (403, 404):
                    raise
        return self._ask(request.instead, validators)

    def _first_step(self, answer: Answer) -> Step:
        document = answer.document
        if self.look:
            self.look(document)
        if not self.platform and not self.mapping:
            self.platform = platform_of_content(document)
        if self.platform or syntax_of(document) is not Syntax.HTML:
            return read_step(answer, self.platform, self.mapping, is_first=True)
        try:
            step = read_step(answer, None, self.mapping)
        except FeedError:
            if not self.mapping and (offers := self._offers(document)):
                raise NotAFeed("The address gives a web page, not a feed.", offers) from None
            raise
        # Only the answer can tell that an address is a page and not a feed, so robots.txt is asked late.
        self._client.robots.check(document.url)
        if isinstance(step.page, Recognised):
            return self._start_again(step.page.platform) or step
        if page := self._client.again(document):
            self._linked_boards = discovery.boards_in(page.text())
        return step

    def _start_again(self, platform: Platform) -> Step | None:
        """A platform's board on an employer's own domain gets its paging and details with no --platform."""
        try:
            request = platform.first_request(self.address)
        except FeedError:
            return None
        self.platform = self._politeness.platform = platform
        self._has_started_again = True
        return self._step(request)

    def _offers(self, document: Document) -> list[Offer]:
        own = discovery.board_at(document.url)
        page = self._client.again(document)
        return [own] if own else discovery.offers_for(page, self._client) if page else []

    def _read_on(self, first: Step, download: Download) -> Fetched:
        steps, stopped = follow(first, self._next_step, self.limits, self.wanted)
        fetched = Fetched([step.page for step in steps], stopped, offers=self._linked_boards)
        entries = [entry for step in steps for entry in step.entries or ()]
        if self.platform and any(entry.detail for entry in entries):
            details = Details(
                self.platform, self.address, self._client, self.memory, self.limits, self.version
            )
            fetched.notes = details.fetch(entries, self.wanted)
            if not stopped and (unread := details.unread_pages(entries)):
                fetched.stopped = f"{unread:,} of the {len(entries):,} pages have not been fetched yet."
            joined = details.joined([step.entries or () for step in steps], self.files)
            fetched.pages = [_with_listings(*each) for each in zip(steps, joined, strict=True)]
        elif first.next_request is None and not self._has_started_again:
            # Otherwise there are no validators: this page can stay the same while another changes.
            fetched.etag, fetched.last_modified = download.etag, download.last_modified
        return fetched

    def _next_step(self, request: Request) -> Step:
        self._pages_read += 1
        self.memory.report(0, None, f"Fetching page {self._pages_read}")
        return self._step(request)

    def _step(self, request: Request) -> Step:
        request, download = self._ask(request, {})
        assert download, "a 304 to a plain request has raised"
        return read_step(Answer(download.document, request, self.address), self.platform, self.mapping)

    def _add_advice(self, error: FeedError) -> None:
        if self.platform and error.status and (advice := self.platform.advice.get(error.status)):
            error.args = (f"{error} {advice}",)

    @contextmanager
    def _keeping_progress(self) -> Iterator[None]:
        try:
            yield
        except Postponed:
            self._client.save_progress()
            raise
        except FeedError as error:
            self._add_advice(error)
            # The session of the earlier run may have lapsed, and the next attempt starts a new one.
            error.retryable |= self._client.has_resumed and not isinstance(error, NotAFeed)
            raise
        except BaseException:
            # The worker is stopping, and that must go ahead whether or not this can be written.
            with suppress(Exception):
                self._client.save_progress()
            raise


def _with_listings(step: Step, listings: Iterator[RawListing]) -> Page:
    evidence = step.page.evidence
    if evidence.rows is None and any(not entry.listing.title for entry in step.entries or ()):
        # Entries whose pages hold no job are left out, but still count towards the list's total.
        evidence = replace(evidence, rows=len(step.entries or ()))
    return replace(step.page, listings=listings, evidence=evidence) if step.entries is not None else step.page
