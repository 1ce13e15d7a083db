"""A limit, across all workers, on how many tasks use something at once."""

import logging
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from redis import RedisError
from redis.lock import Lock

from scheduler.broker.redis_client import KEY_PREFIX, client
from scheduler.errors import Defer
from scheduler.run import current_run

logger = logging.getLogger(__name__)

# However many tasks wait for one thing, they come back to ask about this often.
RETURNS_PER_SECOND = 50


@contextmanager
def limited(name: str, limit: int) -> Iterator[None]:
    """Hold one of `limit` places, or defer the task. A dead holder's place is free after one lease."""
    try:
        lock = _take_place(name, limit)
    except RedisError as error:
        if (run := current_run()) and not run.is_inline:
            raise Defer(random.uniform(2, 4), f"Waiting for Redis, which keeps the limit on {name}") from None
        # A command run by hand is let through, since someone is waiting for it.
        logger.warning("Redis is away (%s), so the limit on %s is not applied.", error, name)
        lock = None
    if lock is None:
        yield
        return
    released = threading.Event()
    threading.Thread(target=_renew, args=(lock, released), daemon=True).start()
    try:
        yield
    finally:
        released.set()
        with suppress(RedisError):
            lock.release()


def _take_place(name: str, limit: int) -> Lock:
    keys = [f"{KEY_PREFIX}:place:{name}:{place}" for place in range(limit)]
    free = [key for key, holder in zip(keys, client().mget(keys), strict=True) if holder is None]
    for key in random.sample(free, len(free)):
        lock: Lock = client().lock(key, timeout=settings.TASK_LEASE_SECONDS, thread_local=False)
        if lock.acquire(blocking=False):
            return lock
    raise Defer(_seconds_to_wait(name), f"Waiting for {name}")


def _seconds_to_wait(name: str) -> float:
    """Longer when many others wait, so that their asking does not fill the workers."""
    key, now = f"{KEY_PREFIX}:crowd:{name}", time.time()
    client().zremrangebyscore(key, 0, now)
    seconds = random.uniform(0.5, 2) + client().zcard(key) / RETURNS_PER_SECOND
    client().zadd(key, {str(now + seconds): now + seconds})
    client().expire(key, int(seconds) + 3)
    return seconds


def _renew(lock: Lock, released: threading.Event) -> None:
    while not released.wait(settings.TASK_LEASE_SECONDS / 3):
        with suppress(RedisError):
            lock.reacquire()
