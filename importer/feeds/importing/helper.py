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
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import partial
from threading import Lock
from typing import Self

from importer.listings.entries import Packing, pack_items
from importer.reading.item import Item

logger = logging.getLogger(__name__)

# Batches are written one at a time, so a worker's second helper would add memory and little speed.
_only_helper = Lock()


class Helper:
    """Until its process is started, and if that dies, the calling process does the work itself."""

    def __init__(self) -> None:
        self._connection: socket.socket | None = None
        self._has_failed = False
        # The next batch is sent as soon as the process can take it, and nobody has to wait for that.
        self._sender = ThreadPoolExecutor(1, "helper")
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        """Does nothing if it runs already, or if another import of this process has a helper."""
        if os.cpu_count() == 1 or not _only_helper.acquire(blocking=False):
            return
        self._cleanup.callback(_only_helper.release)
        self._connection, other_end = socket.socketpair()
        self._connection.setblocking(True)
        self._cleanup.enter_context(self._connection)
        self._cleanup.callback(self._sender.shutdown, cancel_futures=True)
        # If it cannot start, the first batch finds the other end closed.
        with other_end, suppress(OSError):
            process = self._cleanup.enter_context(_spawn(other_end))
            self._cleanup.callback(process.kill)

    def submit(self, items: list[Item], now: datetime) -> Callable[[], Packing]:
        """Returns a function that gives the result of `pack_items`. Call those functions in their order."""
        # As a pickle, a batch that waits takes a third of the memory.
        request = pickle.dumps((items, now))
        if not self._connection or self._has_failed:
            return partial(_answer, request)
        self._sender.submit(_send, self._connection, request)
        return partial(self._answer_from, self._connection, request)

    def _answer_from(self, connection: socket.socket, request: bytes) -> Packing:
        if not self._has_failed:
            try:
                packing: Packing = pickle.loads(_receive(connection))
            except OSError:
                logger.warning("The import's helper process has ended, so the import goes on without it.")
                self._has_failed = True
            else:
                return packing
        return _answer(request)


def _spawn(connection: socket.socket) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=connection.fileno(),
        stdout=subprocess.DEVNULL,
        # An error that ends the helper comes again, and is reported, when the import does that batch itself.
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the import to act on.
    )


def _answer(request: bytes) -> Packing:
    return pack_items(*pickle.loads(request))


def _send(connection: socket.socket, message: bytes) -> None:
    connection.sendall(len(message).to_bytes(8))
    connection.sendall(message)


def _receive(connection: socket.socket) -> bytes:
    return _read(connection, int.from_bytes(_read(connection, 8)))


def _read(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        # Only a signal makes it return early, so a thread seldom has to wait for the GIL more than once.
        if not (part := connection.recv(size - len(data), socket.MSG_WAITALL)):
            raise ConnectionResetError
        data += part
    return data


def _serve(connection: socket.socket) -> None:
    """Ends with an OSError if the import's process dies."""
    connection.setblocking(True)
    gc.set_threshold(50_000)
    while True:
        _send(connection, pickle.dumps(_answer(_receive(connection))))


if __name__ == "__main__":
    _serve(socket.socket(fileno=sys.stdin.fileno()))
