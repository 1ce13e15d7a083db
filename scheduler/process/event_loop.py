"""What async actors need: an event loop to run on, and a way to reach the database from it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import connection, connections
from dramatiq.asyncio import EventLoopThread, get_event_loop_thread, set_event_loop_thread

P = ParamSpec("P")
R = TypeVar("R")

_database_thread = ThreadPoolExecutor(1, "The database calls of async actors")


def outside_event_loop(function: Callable[P, R]) -> Callable[P, R]:
    """Django refuses queries in a thread that runs an event loop. There, another thread makes the call."""

    def with_sound_connection(*args: P.args, **kwargs: P.kwargs) -> R:
        connection.close_if_unusable_or_obsolete()
        return function(*args, **kwargs)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if asyncio._get_running_loop() is None:
            return function(*args, **kwargs)
        context = copy_context()
        return _database_thread.submit(lambda: context.run(with_sound_connection, *args, **kwargs)).result()

    return call


def close_database_thread_connection() -> None:
    _database_thread.submit(connections.close_all).result()


class _ActorLoop(EventLoopThread):
    def run_coroutine(self, coro: Awaitable[R]) -> R:
        """A future takes a falsy exception for none, and SystemExit would end the loop. So errors go round it."""
        errors: list[BaseException] = []

        async def catching() -> R | None:
            try:
                return await coro
            except asyncio.CancelledError:
                raise
            except BaseException as error:
                errors.append(error)
                return None

        result = super().run_coroutine(catching())
        if errors:
            raise errors.pop()
        return result  # type: ignore[return-value]


def start_event_loop() -> None:
    """Start the loop that the async actors of this process share, unless it runs."""
    if get_event_loop_thread() is None:
        thread = _ActorLoop(logging.getLogger("dramatiq.asyncio"))
        thread.daemon = True
        thread.start()
        set_event_loop_thread(thread)
