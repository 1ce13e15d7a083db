"""Sends one read's requests politely, and keeps the list's answers in case the read has to stop."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from hashlib import sha256
from io import SEEK_END, BytesIO
from tempfile import SpooledTemporaryFile

from importer.errors import FeedError
from importer.http.limits import MB, Limits
from importer.reading.document import Document
from importer.reading.engine.memory import Memory, SavedAnswer
from importer.reading.engine.politeness import Politeness, host_of
from importer.reading.engine.robots import Robots
from importer.reading.fetcher import Download, Fetcher
from importer.reading.platforms.exchange import Request

# A larger answer is not kept. It is fetched again if the read goes on later.
_LARGEST_KEPT = 60 * MB


class Client:
    def __init__(
        self, fetcher: Fetcher, politeness: Politeness, memory: Memory, limits: Limits, files: ExitStack
    ) -> None:
        self.robots = Robots(self._ask_or_empty)
        self.has_resumed = False
        self._fetcher = fetcher
        self._politeness = politeness
        self._memory = memory
        self._limits = limits
        self._asked: dict[Request, int] = {}
        # The bodies lie end to end in one file, and each answer is listed with its start and length.
        self._bodies = files.enter_context(SpooledTemporaryFile(MB))  # noqa: SIM115
        self._answers: list[tuple[SavedAnswer, int, int]] = []
        for cookie in memory.saved_cookies():
            fetcher.cookies.set(**cookie)

    def ask(self, request: Request) -> Download:
        """A request of the list. If an earlier run of this import made it, that run's answer is used."""
        download = self.ask_if_changed(request, {})
        assert download, "a 304 to a plain request has raised"
        return download

    def ask_if_changed(self, request: Request, conditions: Mapping[str, str]) -> Download | None:
        turn = self._asked[request] = self._asked.get(request, 0) + 1
        key = _key(request, turn)
        if saved := self._memory.saved_answer(key):
            self.has_resumed = True
            return Download(self._document(saved), None, None)
        download = self._send(request, conditions)
        if download and download.document.size <= _LARGEST_KEPT:
            self._keep(key, download.document)
        return download

    def was_answered(self, request: Request) -> bool:
        """Whether an earlier run of this import has an answer to the request."""
        return self._memory.saved_answer(_key(request, self._asked.get(request, 0) + 1)) is not None

    def ask_once(self, request: Request) -> Document:
        """A request whose answer is not kept, such as a detail's."""
        download = self._send(request, {})
        assert download, "a 304 to a plain request has raised"
        return download.document

    def again(self, document: Document) -> Document | None:
        """A fresh copy of a document that has been read and closed, if it was kept."""
        return next((self._document(each) for each in self._kept() if each.url == document.url), None)

    def save_progress(self) -> None:
        cookies = [
            {name: getattr(cookie, name) for name in ("name", "value", "domain", "path", "secure", "expires")}
            for cookie in iter(self._fetcher.cookies)
        ]
        self._memory.save(self._kept(), cookies)

    def _ask_or_empty(self, request: Request) -> Document:
        """That there is no such file is kept like any answer, so that asking again uses up no turn."""
        try:
            return self.ask(request).document
        except FeedError as error:
            if error.retryable or not error.status:
                raise
        empty = Document(BytesIO(), self._limits, request.url)
        self._keep(_key(request, self._asked[request]), empty)
        return empty

    def _send(self, request: Request, conditions: Mapping[str, str]) -> Download | None:
        hosts: set[str] = set()
        under_way = ""

        def before(hop: Request) -> None:
            nonlocal under_way
            under_way = ""
            crawl_delay = self.robots.check(hop.url) if hop.is_page else None
            # A redirect within a host shares its request's turn, or a slow rate would never let it finish.
            if host_of(hop.url) not in hosts:
                self._politeness.wait_for_turn(hop.url, crawl_delay)
            hosts.add(host_of(hop.url))
            under_way = hop.url

        try:
            download = self._fetcher.send(request, conditions, before)
        except FeedError as error:
            if under_way:
                self._politeness.heed(under_way, error)
            raise
        self._memory.note_answer()
        return download

    def _keep(self, key: bytes, document: Document) -> None:
        answer = SavedAnswer(key, document.url, document.charset, b"")
        start = self._bodies.seek(0, SEEK_END)
        document.file.seek(0)
        shutil.copyfileobj(document.file, self._bodies)
        self._answers.append((answer, start, document.size))

    def _kept(self) -> Iterator[SavedAnswer]:
        for answer, start, length in self._answers:
            self._bodies.seek(start)
            yield answer._replace(body=self._bodies.read(length))

    def _document(self, answer: SavedAnswer) -> Document:
        return Document(BytesIO(answer.body), self._limits, answer.url, answer.charset)


def _key(request: Request, turn: int) -> bytes:
    """`turn` tells apart the answers to a request that one read makes twice."""
    return sha256(repr((request.method, request.url, request.body, turn)).encode()).digest()
