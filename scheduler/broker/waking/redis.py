"""Wakes workers through Redis, which holds at most one entry for each queue."""

from uuid import UUID

from scheduler.broker.address import Address
from scheduler.broker.redis_client import KEY_PREFIX, client
from scheduler.broker.waking.interface import Waker

# Workers of the first release read the entry as a task's id, so it has that form during a rolling upgrade.
WAKE_UP = str(UUID(int=0))


def key_of(queue: str) -> str:
    return f"{KEY_PREFIX}:ready:{queue}"


class RedisWaker(Waker):
    """The entry is in a sorted set: adding it twice changes nothing, and a blocking pop gives it to one worker."""

    overrun = 0.1  # An idle Redis looks at its clients' time-outs ten times a second.

    def wake(self, queue: str) -> None:
        client().zadd(key_of(queue), {WAKE_UP: 0})

    def wait(self, queue: str, seconds: float) -> bool:
        # To Redis, a time-out that rounds to zero means for ever.
        return client().bzpopmin([key_of(queue)], max(seconds, 0.01)) is not None

    def check(self) -> None:
        client().ping()

    def close(self) -> None:
        """Nothing waits to be sent, and the client is shared."""


def open_waker(broker: Address) -> Waker:
    return RedisWaker()
