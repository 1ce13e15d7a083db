"""Limits the public's requests by address, across all web processes."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_network

from django.conf import settings
from django.http import HttpRequest
from ninja.errors import Throttled

from scheduler.store.sql import fetch

WINDOW_SECONDS = 60

COUNT = """
    INSERT INTO dashboard_requestcount AS seen (subscriber, requests, expires_at)
    VALUES (%(subscriber)s, 1, statement_timestamp() + make_interval(secs => %(window)s))
    ON CONFLICT (subscriber) DO UPDATE SET
        requests = CASE WHEN seen.expires_at > statement_timestamp() THEN seen.requests + 1 ELSE 1 END,
        expires_at = CASE WHEN seen.expires_at > statement_timestamp() THEN seen.expires_at
                          ELSE excluded.expires_at END
    RETURNING requests, ceil(date_part('epoch', expires_at - statement_timestamp()))::int"""
FORGET_EXPIRED = """
    DELETE FROM dashboard_requestcount WHERE subscriber = ANY(ARRAY(
        SELECT subscriber FROM dashboard_requestcount WHERE expires_at <= statement_timestamp()
        LIMIT 100 FOR UPDATE SKIP LOCKED))"""


def count(request: HttpRequest) -> None:
    """Raises Throttled past the limit."""
    subscriber = _subscriber(request.META["REMOTE_ADDR"])
    [(requests, wait)] = fetch(COUNT, subscriber=subscriber, window=WINDOW_SECONDS)
    if requests == 1:  # Each new row clears away old ones, so the table holds little more than one window.
        fetch(FORGET_EXPIRED)
    if requests > settings.API_PUBLIC_RATE_LIMIT:
        raise Throttled(min(max(1, wait), WINDOW_SECONDS))


def _subscriber(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to pick addresses from."""
    with suppress(ValueError):
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address
