"""The connection to Redis: one server, a master that Sentinel names, or a Cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from scheduler.broker import address

# The braces keep every key in one slot of a Redis Cluster.
KEY_PREFIX = "{jobmill}"
# Longer than the longest blocking read.
TIMEOUT_SECONDS = 4


@cache
def client() -> redis.Redis:
    """Whatever the kind of server, an outage is a RedisError. So is asking for Redis beside another broker."""
    url = settings.BROKER_URL or settings.REDIS_URL
    if (kind := address.parse(url).kind) != address.REDIS:
        raise redis.ConnectionError(f"Jobmill uses no Redis, since its broker is {kind.name}.")
    options: dict[str, Any] = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": 1,
        # One more try replaces a connection that a restart closed. Callers survive the rest.
        "retry": Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
    }
    if settings.REDIS_SENTINELS:
        return _through_sentinel(url, options)
    if settings.REDIS_CLUSTER:
        with _as_redis_error():
            return cast(redis.Redis, _Cluster.from_url(url, **options))
    return redis.Redis.from_url(url, **options)


def _through_sentinel(url: str, options: dict[str, Any]) -> redis.Redis:
    """The URL gives the master's password, database and TLS options, and Sentinel gives its address."""
    options |= parse_url(url)
    for name in ("host", "port"):
        options.pop(name, None)
    if options.pop("connection_class", None):
        options["ssl"] = True
    asking = {name: value for name, value in options.items() if name.startswith(("socket_", "ssl"))}
    asking["username"] = settings.REDIS_SENTINEL_USERNAME or None
    asking["password"] = settings.REDIS_SENTINEL_PASSWORD or None
    sentinel = redis.Sentinel(settings.REDIS_SENTINELS, sentinel_kwargs=asking)
    master: redis.Redis = sentinel.master_for(settings.REDIS_SENTINEL_MASTER, **options)
    return master


class _Cluster(redis.RedisCluster):
    def execute_command(self, *args: Any, **kwargs: Any) -> Any:
        with _as_redis_error():
            return super().execute_command(*args, **kwargs)


@contextmanager
def _as_redis_error() -> Iterator[None]:
    try:
        yield
    except RedisClusterException as error:  # Alone among the library's errors, it is no RedisError.
        raise redis.ConnectionError(str(error)) from error
