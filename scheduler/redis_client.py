"""The connection to Redis."""

from functools import cache

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

# The braces keep every key in one slot of a Redis Cluster.
KEY_PREFIX = "{jobmill}"
# Longer than the longest blocking read.
TIMEOUT_SECONDS = 4


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=1,
        # One more try replaces a connection that a restart closed. Callers survive the rest.
        retry=Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
    )
