"""A scriptable HTTP server on loopback that records the requests it gets.

with FeedServer() as server:
    url = server.serve("/feed", Reply(status=503), Reply(body, headers={"ETag": '"1"'}))
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLError
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2]))


@dataclass
class Reply:
    """An answer. One with an ETag or a Last-Modified becomes a 304 when the request repeats it."""

    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Raw:
    """Bytes written straight to the socket, `pause` seconds apart, before it is closed."""

    chunks: Iterable[bytes] = ()
    pause: float = 0


class FeedServer:
    def __init__(self, tls=None):
        """With `tls`, a server's SSLContext, it speaks HTTPS."""
        self.requests = []
        self._scripts = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.port = self._http.server_port
        self._scheme = "https" if tls else "http"
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def url(self, target="/"):
        return f"{self._scheme}://127.0.0.1:{self.port}{target}"

    def serve(self, target, *replies):
        """Answer `target` with each reply in turn, the last one from then on, and return its address.

        A target without a query answers for any query. A reply is a Reply, a Raw, a body, or a function
        from the Request to one of those.
        """
        with self._lock:
            self._scripts[target] = list(replies)
        return self.url(target)

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            script = self._scripts.get(request.target) or self._scripts.get(request.path)
            script = script or [Reply(status=404)]
            reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, bytes | str) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def _answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.owner._reply_to(Request(self.command, self.path, self.headers, body))
        with suppress(ConnectionError, SSLError):
            (self._send_raw if isinstance(reply, Raw) else self._send)(reply)

    do_GET = do_POST = do_PUT = do_HEAD = do_CONNECT = _answer

    def _send_raw(self, raw):
        for chunk in raw.chunks:
            self.wfile.write(chunk)
            if self.server.owner._closing.wait(raw.pause):
                return

    def _send(self, reply):
        self.server.owner._closing.wait(reply.delay)
        status, body = reply.status, reply.body.encode() if isinstance(reply.body, str) else reply.body
        validators = (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"))
        repeated = [
            reply.headers.get(ours) == self.headers[theirs]
            for ours, theirs in validators
            if theirs in self.headers
        ]
        if status == 200 and repeated and repeated[0]:
            status, body = 304, b""
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
