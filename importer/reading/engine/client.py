"""Sends one read's requests politely, and keeps the list's answers in case the read has to stop."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from hashlib import sha256
from io import BytesIO
from tempfile import SpooledTemporaryFile

from importer.errors import FeedError
from importer.http.limits import MB, Limits
from importer.reading.document import Document
from importer.reading.engine.memory import Memory, SavedAnswer
from importer.reading.engine.politeness import Politeness
from importer.reading.engine.robots import Robots
from importer.reading.fetcher import Download, Fetcher
from importer.reading.platforms.exchange import Request

# A larger answer is not kept. It is fetched again if the read goes on later.
_LARGEST_KEPT = 20 * MB


class Client:
    def __init__(
        self, fetcher: Fetcher, politeness: Politeness, memory: Memory, limits: Limits, files: ExitStack
    ) -> None:
        self.robots = Robots(lambda request: self.ask(request).document)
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
        key = sha256(repr((request.method, request.url, request.body, turn)).encode()).digest()
        if saved := self._memory.saved_answer(key):
            self.has_resumed = True
            return Download(self._document(saved), None, None)
        download = self._send(request, conditions)
        if download and (document := download.document).size <= _LARGEST_KEPT:
            document.file.seek(0)
            answer = SavedAnswer(key, document.url, document.charset, b"")
            self._answers.append((answer, self._bodies.seek(0, 2), self._bodies.write(document.file.read())))
        return download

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

    def _send(self, request: Request, conditions: Mapping[str, str]) -> Download | None:
        sent: list[str] = []

        def before(hop: Request) -> None:
            sent.clear()
            self._politeness.wait_for_turn(hop.url, self.robots.check(hop.url) if hop.is_page else None)
            sent.append(hop.url)

        try:
            download = self._fetcher.send(request, conditions, before)
        except FeedError as error:
            if sent:
                self._politeness.heed(sent[0], error)
            raise
        self._memory.note_answer()
        return download

    def _kept(self) -> Iterator[SavedAnswer]:
        for answer, start, length in self._answers:
            self._bodies.seek(start)
            yield answer._replace(body=self._bodies.read(length))

    def _document(self, answer: SavedAnswer) -> Document:
        return Document(BytesIO(answer.body), self._limits, answer.url, answer.charset)
