"""Connections that refuse private addresses, and that are cut when their time is up."""

import socket
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from contextvars import ContextVar
from typing import Any, Self

import requests
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.connectionpool import HTTPConnectionPool

from importer.errors import FeedError
from importer.http.limits import Limits

# A download that is at least this fast never runs out of response time.
_SLOWEST_BYTES_PER_SECOND = 20_000

_active: ContextVar["Transport | None"] = ContextVar("transport", default=None)


class Transport:
    """Sends the requests for one page under a watchdog, since a dripping server outlasts any `timeout`."""

    def __init__(self, limits: Limits, download_deadline: float) -> None:
        self._limits = limits
        self._download_deadline = download_deadline
        self._response_deadline = time.monotonic() + limits.response_seconds
        self._opened = ExitStack()
        self._sockets: list[socket.socket] = []
        self._finished = threading.Event()
        self._expired = False
        self._watchdog = threading.Thread(target=self._cut_when_late, name="feed-watchdog", daemon=True)

    def __enter__(self) -> Self:
        self._token = _active.set(self)
        self._watchdog.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        self._watchdog.join()
        _active.reset(self._token)
        self._opened.close()

    def send(self, request: requests.PreparedRequest) -> requests.Response:
        """One request, with no redirect followed. A session would read a redirect's body without a bound."""
        url = str(request.url)
        with requests.Session() as session:
            environment = session.merge_environment_settings(url, {}, True, None, None)
        adapter = self._opened.enter_context(closing(self._adapter(url, environment["proxies"])))
        timeout = (self._limits.connect_seconds, self._limits.read_seconds)
        verify = environment["verify"] or True
        response = adapter.send(request, True, timeout, verify, proxies=environment["proxies"])
        return self._opened.enter_context(response)

    def _adapter(self, url: str, proxies: Mapping[str, str]) -> HTTPAdapter:
        if self._limits.allow_private:
            return _Adapter()
        kind = _ProxiedAdapter if select_proxy(url, proxies) else _PublicAdapter
        return kind(url.startswith("https"))

    def credit(self, received_bytes: int) -> None:
        """Extend the deadline of a download that is making progress."""
        self._response_deadline += received_bytes / _SLOWEST_BYTES_PER_SECOND

    def check_deadline(self) -> None:
        """Raises FeedError if the watchdog has cut the connection."""
        if self._expired:
            name = (
                "response_seconds"
                if self._response_deadline < self._download_deadline
                else "download_seconds"
            )
            raise FeedError(f"The server took longer than {self._limits.describe(name)}.", retryable=True)

    def watch(self, sock: socket.socket) -> None:
        # The watchdog keeps a duplicate, because wrapping a socket in TLS detaches the original.
        self._sockets.append(self._opened.enter_context(sock.dup()))
        if self._expired:
            self._cut()

    def _cut_when_late(self) -> None:
        while (left := min(self._response_deadline, self._download_deadline) - time.monotonic()) > 0:
            if self._finished.wait(left):
                return
        self._expired = True
        self._cut()

    def _cut(self) -> None:
        for sock in self._sockets:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)


class _WatchedConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        sock = super()._new_conn()
        if transport := _active.get():
            transport.watch(sock)
        return sock


class _WatchedTlsConnection(_WatchedConnection, HTTPSConnection):
    pass


class _Adapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> HTTPConnectionPool:
        pool = super().get_connection_with_tls_context(*args, **kwargs)
        assert isinstance(pool, HTTPConnectionPool)
        pool.ConnectionCls = _WatchedTlsConnection if pool.scheme == "https" else _WatchedConnection
        return pool


class _PublicAdapter(_Adapter, IPFilterAdapter):
    """Resolves the host once, checks the address, and connects to that very address."""


class _ProxiedAdapter(_PublicAdapter):
    """Checks the address too, but asks the proxy for the host by name, as allow-lists require."""

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        super().build_connection_pool_key_attributes(*args, **kwargs)
        return HTTPAdapter.build_connection_pool_key_attributes(self, *args, **kwargs)
