"""Notices messages that a stock Dramatiq broker put in Redis, where no worker will look."""

import logging
from typing import cast

import dramatiq

from scheduler.broker.redis_client import client
from scheduler.process.registry import declared_queues

logger = logging.getLogger(__name__)

NEWEST = 100


class StockMessageWatch:
    """They are left in place, since they may belong to another program that shares this Redis."""

    def __init__(self) -> None:
        self._reported: dict[str, set[bytes]] = {}

    def report_new(self) -> None:
        for queue in (name + suffix for name in sorted(declared_queues()) for suffix in ("", ".DQ")):
            key = f"dramatiq:{queue}"
            waiting = set(cast(list[bytes], client().lrange(key, -NEWEST, -1)))
            for stock_id in waiting - self._reported.get(key, set()):
                logger.error(
                    "A message for %s in the Redis list %s has no task in PostgreSQL, so it will not run. It came "
                    "from a stock Dramatiq broker. To send it properly, set DJANGO_SETTINGS_MODULE=config.settings "
                    "and call django.setup() before importing the actor.",
                    _actor_of(cast(bytes | None, client().hget(f"{key}.msgs", stock_id))),
                    key,
                )
            self._reported[key] = waiting


def _actor_of(encoded: bytes | None) -> str:
    try:
        return dramatiq.Message.decode(encoded or b"").actor_name
    except dramatiq.DecodeError:
        return "an unknown actor"
