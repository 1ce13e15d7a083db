"""Sends a file's bytes, so that neither many readers nor a stalled one can take all the server's threads."""

import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings
from django.http import HttpRequest
from isal import isal_zlib

# A file with more listings than this can keep a thread for long, and needs a slot.
MANY_LISTINGS = 1_000
STALLED_SECONDS = 60

_GZIP = re.compile(r"(?:^|,)\s*gzip\s*(?:;\s*q=(?:1|0\.0*[1-9])[\d.]*\s*)?(?:,|$)", re.IGNORECASE)


class Slots:
    """Half of a process's threads may send long files. The others stay free for every other request."""

    def __init__(self) -> None:
        self._taken, self._lock = 0, threading.Lock()

    def take(self) -> bool:
        with self._lock:
            is_free = self._taken < max(1, settings.WEB_THREADS // 2)
            self._taken += is_free
        return is_free

    def give_back(self) -> None:
        with self._lock:
            self._taken -= 1


slots = Slots()


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


def gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Another thread packs each piece while the next is made. Python's own zlib would be far slower."""
    compressor = isal_zlib.compressobj(level=1, wbits=16 + isal_zlib.MAX_WBITS)

    def pack(piece: bytes) -> bytes:
        return compressor.compress(piece) + compressor.flush(isal_zlib.Z_SYNC_FLUSH)

    packing: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(1, "gzip") as thread:
        try:
            for piece in pieces:
                packing.append(thread.submit(pack, piece))
                if len(packing) > 1:
                    yield packing.popleft().result()
        except Exception:
            yield from map(Future.result, packing)  # The last piece tells the reader that the file is broken.
            raise
        yield from map(Future.result, packing)
    yield compressor.flush()


def drop_if_stalled(request: HttpRequest) -> None:
    """gunicorn would wait for ever for a reader who stops reading. It clears this limit after the request."""
    if connection := request.META.get("gunicorn.socket"):
        connection.settimeout(STALLED_SECONDS)
