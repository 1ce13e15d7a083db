"""Has an import's items sanitised and derived in another process, and so on another core.

That work is most of an import's Python, so threads cannot share it.
"""

import logging
import pickle
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from threading import Lock
from typing import Self

from django.conf import settings

from importer.feeds.importing.helper_process import HelperProcess, receive, send, started_early
from importer.listings.entries import Packing, pack_items
from importer.reading.item import Item

logger = logging.getLogger(__name__)

# Batches are written one at a time, so a worker's second helper would add memory and little speed.
_only_helper = Lock()


class Helper:
    """Until it has a process, and if that dies, the calling process does the work itself."""

    def __init__(self) -> None:
        self._connection: socket.socket | None = None
        self._has_failed = False
        # The next batch is sent as soon as the process can take it, and nobody has to wait for that.
        self._sender = ThreadPoolExecutor(1, "helper")
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if started_early:
            self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        """Does nothing if it has a process already, or if another import of this process has one."""
        if not settings.IMPORT_HELPER or not _only_helper.acquire(blocking=False):
            return
        self._cleanup.callback(_only_helper.release)
        self._cleanup.callback(self._sender.shutdown, cancel_futures=True)
        process = started_early.pop() if started_early else HelperProcess()
        self._cleanup.callback(process.close)
        self._connection = process.connection

    def submit(self, items: list[Item], now: datetime) -> Callable[[], Packing]:
        """Returns a function that gives the result of `pack_items`. Call those functions in their order."""
        # As a pickle, a batch that waits takes a third of the memory.
        request = pickle.dumps((items, now))
        if not self._connection or self._has_failed:
            return partial(_pack_here, request)
        self._sender.submit(send, self._connection, request)
        return partial(self._answer, self._connection, request)

    def _answer(self, connection: socket.socket, request: bytes) -> Packing:
        if not self._has_failed:
            try:
                packing: Packing = pickle.loads(receive(connection))
            except OSError:
                logger.warning("The import's helper process has ended, so the import goes on without it.")
                self._has_failed = True
            else:
                return packing
        return _pack_here(request)


def _pack_here(request: bytes) -> Packing:
    return pack_items(*pickle.loads(request))
