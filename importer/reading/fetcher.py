"""The one place that downloads a feed's documents, and so applies every network limit."""

import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import requests
from requests.cookies import RequestsCookieJar
from requests.structures import CaseInsensitiveDict
from urllib3.exceptions import HTTPError

from importer.errors import FeedError
from importer.http import challenges, responses
from importer.http.limits import Limits
from importer.http.transport import Transport
from importer.reading.document import Document
from importer.reading.platforms.exchange import Request

USER_AGENT = "Jobmill/0.1 (job feed reader)"
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "application/rss+xml, application/atom+xml, application/json, application/xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    document: Document
    etag: str | None
    last_modified: str | None


class Fetcher:
    """Downloads the documents of one feed. The temporary files are left for `files` to close."""

    def __init__(self, url: str, headers: Mapping[str, str], limits: Limits, files: ExitStack) -> None:
        self.cookies = RequestsCookieJar()
        self._url = url.strip()
        self._headers = headers
        self._limits = limits
        self._files = files
        self._deadline = time.monotonic() + limits.download_seconds
        self._bytes = 0

    def get_if_changed(self, etag: str | None, last_modified: str | None) -> Download | None:
        """The first page, or None if the server says that it has not changed."""
        return self.send(Request(self._url), conditions(etag, last_modified))

    def get(self, url: str) -> Document:
        download = self.send(Request(url), {})
        assert download, "a 304 to a plain request has raised"
        return download.document

    def send(
        self, request: Request, conditions: Mapping[str, str], before: Callable[[Request], None] | None = None
    ) -> Download | None:
        """Follows redirects, and calls `before` ahead of each request. None means "not modified"."""
        for _ in range(self._limits.max_redirects + 1):
            _check_address(request.url)
            if before:
                before(request)
            answer = self._exchange(request, conditions)
            if not isinstance(answer, Request):
                return answer
            request = answer
        raise FeedError(f"The feed redirects more often than {self._limits.describe('max_redirects')}.")

    def _exchange(self, request: Request, conditions: Mapping[str, str]) -> Download | Request | None:
        """One request. A redirect gives the request to make next."""
        with Transport(self._limits, self._deadline) as transport:
            try:
                response = transport.send(self._prepared(request, conditions))
                transport.check_deadline()
                self.cookies.update(response.cookies)
                if response.is_redirect:
                    return _redirected(request, response)
                if response.status_code == 304 and conditions:
                    return None
                now = datetime.now(UTC)
                if response.status_code in (202, 403, 405, 429, 503):
                    challenges.check(response.headers, _start_of_refusal(response))
                responses.check_status(response, now)
                file = self._save(response, transport)
            except (OSError, HTTPError, ValueError) as error:
                transport.check_deadline()
                raise responses.explain(error, self._limits) from None
        challenges.check(response.headers, _start(file))
        document = Document(file, self._limits, response.url, responses.charset(response))
        # With neither a length nor chunks, a dropped connection looks like the end.
        document.may_be_cut = "Content-Length" not in response.headers and not response.raw.chunked
        return Download(document, responses.etag(response), responses.last_modified(response, now))

    def _prepared(self, request: Request, conditions: Mapping[str, str]) -> requests.PreparedRequest:
        headers = CaseInsensitiveDict({**_HEADERS, **request.headers, **conditions})
        auth = None
        if is_same_origin(self._url, request.url):
            headers.update({name.strip(): value.strip() for name, value in self._headers.items()})
            if (feed := urlsplit(self._url)).username is not None:
                auth = (unquote_to_bytes(feed.username), unquote_to_bytes(feed.password or ""))
        return requests.Request(
            request.method, request.url, headers, data=request.body, auth=auth, cookies=self.cookies
        ).prepare()

    def _save(self, response: requests.Response, transport: Transport) -> IO[bytes]:
        too_large = FeedError(f"The feed is larger than {self._limits.describe('max_bytes')}.")
        if self._bytes + (response.raw.length_remaining or 0) > self._limits.max_bytes:
            raise too_large
        with ExitStack() as unless_whole:
            file = unless_whole.enter_context(TemporaryFile())
            # Gzip stays compressed on disk. The document unpacks it, and notices if its end is missing.
            decode = response.headers.get("Content-Encoding", "").lower() not in ("gzip", "x-gzip")
            for chunk in response.raw.stream(64 * 1024, decode_content=decode):
                self._bytes += len(chunk)
                if self._bytes > self._limits.max_bytes:
                    raise too_large
                file.write(chunk)
                transport.credit(len(chunk))
            transport.check_deadline()
            self._files.push(unless_whole.pop_all())
        return file


def conditions(etag: str | None, last_modified: str | None) -> dict[str, str]:
    """The headers that let a server answer 304."""
    validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value for name, value in validators.items() if value}


def is_same_origin(feed_url: str, url: str) -> bool:
    """Whether `url` may be sent the feed's secrets. A move from http to https on one host may."""
    feed, other = urlsplit(feed_url), urlsplit(url)
    ports = {"http": 80, "https": 443}
    before, after = ((part.scheme, part.port or ports.get(part.scheme)) for part in (feed, other))
    return feed.hostname == other.hostname and (before == after or (before, after) == tuple(ports.items()))


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 (raises for a port that is no number)
    except ValueError:
        raise FeedError("The feed's address, a redirect or one of its headers is not valid.") from None
    if parts.scheme not in ("http", "https"):
        raise FeedError("Only addresses that start with http:// or https:// can be fetched.")


def _redirected(request: Request, response: requests.Response) -> Request:
    # http.client reads headers as Latin-1, and servers write them as UTF-8.
    url = urljoin(request.url, response.headers["Location"].encode("latin-1").decode(errors="replace"))
    headers = request.headers
    if not is_same_origin(request.url, url):
        # A platform's own headers can hold a token.
        headers = {name: value for name, value in headers.items() if name in ("Accept", "Content-Type")}
    # As in browsers, only 307 and 308 repeat a POST.
    if response.status_code in (307, 308):
        return replace(request, url=url, headers=headers)
    headers = {name: value for name, value in headers.items() if name != "Content-Type"}
    return replace(request, url=url, headers=headers, method="GET", body=None)


def _start_of_refusal(response: requests.Response) -> bytes:
    """The status says enough if the body cannot be had."""
    with suppress(OSError, HTTPError):
        return bytes(response.raw.read(challenges.BYTES_TO_SEE, decode_content=True))
    return b""


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(challenges.BYTES_TO_SEE)
    with suppress(zlib.error):
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(start, challenges.BYTES_TO_SEE)
    return start
