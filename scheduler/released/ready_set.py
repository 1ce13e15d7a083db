"""The ids of ready tasks in Redis. Today a worker takes any entry there as a wake-up, and claims by itself."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from django.conf import settings
from redis import RedisError

from scheduler.broker.redis_client import client
from scheduler.broker.waking.redis import WAKE_UP, key_of
from scheduler.store.queries import ReadyTask
from scheduler.store.sql import fetch

WAIT_SECONDS = 2

Scored = dict[str, float]


def publish(hints: Iterable[ReadyTask]) -> None:
    by_queue: defaultdict[str, Scored] = defaultdict(dict)
    for task in hints:
        by_queue[task.queue][str(task.id)] = task.due
    for queue, ids in by_queue.items():
        put(queue, ids)


def offer(hints: Iterable[ReadyTask]) -> None:
    with suppress(RedisError):
        publish(hints)


def put(queue: str, ids: Scored) -> None:
    if client().zadd(key_of(queue), ids):
        client().zremrangebyrank(key_of(queue), settings.TASK_WINDOW, -1)


def take(queue: str, count: int) -> Scored:
    """Remove and return up to `count` of the oldest ids. If there is none, wait a little for one."""
    _expand_wake_up(queue)
    taken = cast(list[tuple[bytes, float]], client().zpopmin(key_of(queue), count))
    if not taken and (arrived := client().bzpopmin([key_of(queue)], WAIT_SECONDS)):
        client().zadd(key_of(queue), {cast(bytes, arrived[1]): float(arrived[2])})
        return take(queue, count)
    return {task_id.decode(): due for task_id, due in taken}


def size(queue: str) -> int:
    _expand_wake_up(queue)
    return client().zcard(key_of(queue))


def oldest_ready(queue: str, limit: int) -> list[ReadyTask]:
    sql = """
        SELECT queue, id, date_part('epoch', run_at) FROM scheduler_task
        WHERE state = 'ENQUEUED' AND queue = %(queue)s ORDER BY run_at LIMIT %(limit)s"""
    return [ReadyTask(*row) for row in fetch(sql, queue=queue, limit=limit)]


def _expand_wake_up(queue: str) -> None:
    """Put the ids that callers of this module expect in place of a wake-up."""
    if client().zrem(key_of(queue), WAKE_UP):
        publish(oldest_ready(queue, settings.TASK_WINDOW))
