"""Sanitises and derives a large import's items in a process of its own, and so on another core.

That work is most of an import's Python, so threads cannot share it. A process of `multiprocessing` would import
the caller's main module, which runs a script for a second time. So the helper is a plain child process.
"""

import gc
import logging
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from typing import Any, Self

from importer.listings.entries import Packing, pack_items
from importer.reading.item import Item

logger = logging.getLogger(__name__)


class Helper:
    """Until it is started, and if it dies, the calling process does the work itself."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._connection: socket.socket | None = None
        self._has_ended = False
        # With a thread for each direction, the process waits neither for its next batch nor to be rid of its last.
        self._sender = ThreadPoolExecutor(1, "helper-sender")
        self._receiver = ThreadPoolExecutor(1, "helper-receiver")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._has_ended = True
        if self._process:
            self._process.kill()
            self._process.wait()
        self._receiver.shutdown(cancel_futures=True)
        self._sender.shutdown(cancel_futures=True)
        if self._connection:
            self._connection.close()

    def start(self) -> None:
        """Only the first call has an effect."""
        if self._connection:
            return
        self._connection, other_end = socket.socketpair()
        # If it cannot start, the first batch finds the other end closed.
        with other_end, suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(other_end.fileno())],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                pass_fds=[other_end.fileno()],
                start_new_session=True,  # Ctrl-C is for the import to act on.
            )

    def submit(self, items: list[Item], now: datetime) -> Callable[[], Packing]:
        """Returns a function that waits for the result of `pack_items`."""
        if not self._connection or self._has_ended or not items:
            packing = pack_items(items, now)
            return lambda: packing
        request = pickle.dumps((items, now))
        self._sender.submit(_send, self._connection, request)
        return self._receiver.submit(self._answer, self._connection, request).result

    def _answer(self, connection: socket.socket, request: bytes) -> Packing:
        try:
            packing: Packing = _receive(connection)
        except OSError:
            if not self._has_ended:
                logger.warning("The import's helper process has ended, so the import goes on without it.")
            self._has_ended = True
            packing = pack_items(*pickle.loads(request))
        return packing


def _send(connection: socket.socket, message: bytes) -> None:
    connection.sendall(len(message).to_bytes(8))
    connection.sendall(message)


def _receive(connection: socket.socket) -> Any:
    size = int.from_bytes(_read(connection, 8))
    return pickle.loads(_read(connection, size))


def _read(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        # It returns early only on a signal, so a thread seldom has to wait for the GIL more than once.
        if not (part := connection.recv(size - len(data), socket.MSG_WAITALL)):
            raise ConnectionResetError
        data += part
    return data


def _serve(connection: socket.socket) -> None:
    """Ends when the import's process has gone."""
    gc.set_threshold(50_000)
    with suppress(OSError):
        while True:
            _send(connection, pickle.dumps(pack_items(*_receive(connection))))


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
