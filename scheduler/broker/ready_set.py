"""What Redis holds: for each queue, the ids of its oldest ready tasks, as a sorted set.

Adding an id twice changes nothing, so the sweep can simply offer the oldest tasks again.
A hint is never acknowledged: once taken, the claim in PostgreSQL decides.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import cast

from django.conf import settings
from redis import RedisError

from scheduler.broker.redis_client import KEY_PREFIX, TIMEOUT_SECONDS, client
from scheduler.store.queries import Hint

logger = logging.getLogger(__name__)

WAIT_SECONDS = 2
_skip_offers_until = 0.0

Scored = dict[str, float]


def _key(queue: str) -> str:
    return f"{KEY_PREFIX}:ready:{queue}"


def publish(hints: Iterable[Hint]) -> None:
    by_queue: defaultdict[str, Scored] = defaultdict(dict)
    for hint in hints:
        by_queue[hint.queue][str(hint.id)] = hint.due
    for queue, ids in by_queue.items():
        put(queue, ids)


def offer(hints: Iterable[Hint]) -> None:
    """Publish if Redis answers. If not, the sweep will, and for a while senders do not wait to find out."""
    global _skip_offers_until
    if time.monotonic() < _skip_offers_until:
        return
    try:
        publish(hints)
    except RedisError as error:
        _skip_offers_until = time.monotonic() + 2 * TIMEOUT_SECONDS
        logger.warning("Redis is away (%s). Tasks are stored, and will run when it is back.", error)


def put(queue: str, ids: Scored) -> None:
    if client().zadd(_key(queue), ids):
        client().zremrangebyrank(_key(queue), settings.TASK_WINDOW, -1)


def take(queue: str, count: int) -> Scored:
    """Remove and return up to `count` of the oldest ids. If there is none, wait a little for one."""
    taken = cast(list[tuple[bytes, float]], client().zpopmin(_key(queue), count))
    if not taken and (arrived := client().bzpopmin([_key(queue)], WAIT_SECONDS)):
        taken = [cast(tuple[bytes, bytes, float], arrived)[1:]]
    return {task_id.decode(): due for task_id, due in taken}


def size(queue: str) -> int:
    return client().zcard(_key(queue))
