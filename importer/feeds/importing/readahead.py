"""Runs an iterator in a thread of its own, a little ahead of whoever reads it."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Value = TypeVar("Value")
DEPTH = 2


@contextmanager
def read_ahead(values: Iterator[Value], depth: int = DEPTH) -> Iterator[Iterator[Value]]:
    """The same values, none of which may be None. An error is raised in its turn."""
    thread = ThreadPoolExecutor(1, "reader")

    def in_turn() -> Iterator[Value]:
        coming = deque(thread.submit(next, values, None) for _ in range(depth))
        while (value := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, values, None))
            yield value

    try:
        yield in_turn()
    finally:
        thread.shutdown(cancel_futures=True)
