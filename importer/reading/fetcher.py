"""The one place that fetches a feed, and so owns every network limit."""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import requests
from requests.cookies import RequestsCookieJar
from requests.structures import CaseInsensitiveDict
from urllib3.exceptions import HTTPError

from importer.errors import FeedError
from importer.http import responses
from importer.http.limits import Limits
from importer.http.transport import Transport
from importer.reading.document import Document

_HEADERS = {
    "User-Agent": "Jobmill/0.1 (job feed reader)",
    "Accept": "application/rss+xml, application/atom+xml, application/json, application/xml, */*;q=0.8",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    document: Document
    etag: str | None
    last_modified: str | None


class Fetcher:
    """Downloads the pages of one feed. The temporary files are left for `files` to close."""

    def __init__(self, url: str, headers: Mapping[str, str], limits: Limits, files: ExitStack) -> None:
        self._url = url.strip()
        self._headers = headers
        self._limits = limits
        self._files = files
        self._cookies = RequestsCookieJar()
        self._deadline = time.monotonic() + limits.download_seconds
        self._bytes = 0

    def get_if_changed(self, etag: str | None, last_modified: str | None) -> Download | None:
        """The first page, or None if the server says that it has not changed."""
        validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        return self._download(self._url, {name: value for name, value in validators.items() if value})

    def get(self, url: str) -> Document:
        try:
            download = self._download(url, {})
        except FeedError as error:
            error.status = None
            raise
        assert download, "a 304 to a plain request has raised"
        return download.document

    def _download(self, url: str, conditions: dict[str, str]) -> Download | None:
        with Transport(self._limits, self._deadline) as transport:
            try:
                response = self._follow_redirects(transport, url, conditions)
                if response.status_code == 304 and conditions:
                    return None
                now = datetime.now(UTC)
                responses.check_status(response, now)
                file = self._save(response, transport)
            except (OSError, HTTPError, ValueError) as error:
                transport.check_deadline()
                # The libraries' own messages quote the address, secrets included.
                raise responses.explain(error, self._limits) from None
        document = Document(file, self._limits, response.url, responses.charset(response))
        return Download(document, responses.etag(response), responses.last_modified(response, now))

    def _follow_redirects(
        self, transport: Transport, url: str, conditions: dict[str, str]
    ) -> requests.Response:
        for _ in range(self._limits.max_redirects + 1):
            response = transport.send(self._request(url, conditions))
            transport.check_deadline()
            self._cookies.update(response.cookies)
            if not response.is_redirect:
                return response
            response.close()
            # http.client reads headers as Latin-1, and servers write them as UTF-8.
            url = urljoin(url, response.headers["Location"].encode("latin-1").decode(errors="replace"))
        raise FeedError(f"The feed redirects more often than {self._limits.describe('max_redirects')}.")

    def _request(self, url: str, conditions: dict[str, str]) -> requests.PreparedRequest:
        if urlsplit(url).scheme not in ("http", "https"):
            raise FeedError("Only addresses that start with http:// or https:// can be fetched.")
        headers = CaseInsensitiveDict(_HEADERS | conditions)
        auth = None
        if is_same_origin(self._url, url):
            headers.update({name.strip(): value.strip() for name, value in self._headers.items()})
            if (feed := urlsplit(self._url)).username is not None:
                auth = (unquote_to_bytes(feed.username), unquote_to_bytes(feed.password or ""))
        return requests.Request("GET", url, headers, auth=auth, cookies=self._cookies).prepare()

    def _save(self, response: requests.Response, transport: Transport) -> IO[bytes]:
        too_large = FeedError(f"The feed is larger than {self._limits.describe('max_bytes')}.")
        if self._bytes + (response.raw.length_remaining or 0) > self._limits.max_bytes:
            raise too_large
        file = self._files.enter_context(TemporaryFile())  # noqa: SIM115
        # Gzip stays compressed on disk. The document unpacks it, and notices if its end is missing.
        decode = response.headers.get("Content-Encoding", "").lower() not in ("gzip", "x-gzip")
        for chunk in response.raw.stream(64 * 1024, decode_content=decode):
            self._bytes += len(chunk)
            if self._bytes > self._limits.max_bytes:
                raise too_large
            file.write(chunk)
            transport.credit(len(chunk))
        transport.check_deadline()
        return file


def is_same_origin(feed_url: str, url: str) -> bool:
    """Whether `url` may be sent the feed's secrets. A move from http to https on one host may."""
    feed, other = urlsplit(feed_url), urlsplit(url)
    ports = {"http": 80, "https": 443}
    before, after = ((part.scheme, part.port or ports.get(part.scheme)) for part in (feed, other))
    return feed.hostname == other.hostname and (before == after or (before, after) == tuple(ports.items()))
