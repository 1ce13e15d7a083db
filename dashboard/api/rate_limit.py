"""Limits the public's requests by address, across all web processes."""

import logging
from contextlib import suppress
from ipaddress import IPv6Address, ip_network

from django.conf import settings
from django.http import HttpRequest
from ninja.errors import HttpError, Throttled
from redis import RedisError

from scheduler.broker.redis_client import KEY_PREFIX, client

logger = logging.getLogger(__name__)

WINDOW_SECONDS = 60


def count(request: HttpRequest) -> None:
    """Raises Throttled past the limit."""
    key = f"{KEY_PREFIX}:api-requests:{_subscriber(request.META['REMOTE_ADDR'])}"
    try:
        with client().pipeline() as pipeline:
            pipeline.set(key, 0, ex=WINDOW_SECONDS, nx=True)
            pipeline.incr(key)
            pipeline.ttl(key)
            _, requests, wait = pipeline.execute()
    except RedisError as error:
        logger.warning("Redis is away (%s), so requests without a token are refused.", error)
        raise HttpError(503, "Requests without a token cannot be served just now") from None
    if requests > settings.API_PUBLIC_RATE_LIMIT:
        raise Throttled(max(1, wait))


def _subscriber(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to pick addresses from."""
    with suppress(ValueError):
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address
