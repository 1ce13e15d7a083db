"""The child process in which an import's items are sanitised and derived, and the messages that it exchanges.

A process of `multiprocessing` would import the caller's main module, and so run a script for a second time.
This module imports little, so that the process can be started before Django is loaded.
"""

import atexit
import gc
import os
import pickle
import socket
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime

started_early: list["HelperProcess"] = []


class HelperProcess:
    """It answers each pickle of the arguments of `pack_items` with a pickle of the result."""

    def __init__(self) -> None:
        self.connection, other_end = socket.socketpair()
        self.connection.setblocking(True)
        self._child = None
        # If it cannot start, the first message finds the other end closed.
        with other_end, suppress(OSError):
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=other_end.fileno(),
                stdout=subprocess.DEVNULL,
                # An error that ends it comes again, and is reported, when the import does that batch itself.
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the import to act on.
            )

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
        self.connection.close()


def start_early() -> None:
    """Starts a process for the next import, however small. It gets ready on another core meanwhile."""
    started_early.append(process := HelperProcess())
    atexit.register(process.close)


def send(connection: socket.socket, message: bytes) -> None:
    connection.sendall(len(message).to_bytes(8))
    connection.sendall(message)


def receive(connection: socket.socket) -> bytes:
    """Raises OSError if the other process has gone."""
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
    gc.set_threshold(50_000)
    from importer.listings.entries import pack_items
    from importer.reading.item import Context, Item, RawListing

    # The first item loads libraries and compiles patterns, which need not wait for the feed.
    sample = RawListing(title="Cook", company="Café Ltd", location="Köln", description="Pay: €9.50 an hour")
    pack_items([Item(sample, Context())], datetime.now(UTC))
    connection.setblocking(True)
    while True:
        send(connection, pickle.dumps(pack_items(*pickle.loads(receive(connection)))))


if __name__ == "__main__":
    _serve(socket.socket(fileno=sys.stdin.fileno()))
