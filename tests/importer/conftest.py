from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone
from requests_hardened import ip_filter, ip_filter_adapter

from tests.feedserver import FeedServer
from tests.publisher import Publisher, indeed


@pytest.fixture
def server():
    with FeedServer() as running:
        yield running


@pytest.fixture
def other_server():
    """Another origin: the same host, on another port."""
    with FeedServer() as running:
        yield running


@pytest.fixture
def public_server(server, monkeypatch):
    """A server that the filter takes for a public one."""

    def filter_host(hostname, port, allow_loopback):
        return ip_filter.filter_host(hostname, port, allow_loopback=allow_loopback or port == server.port)

    monkeypatch.setattr(ip_filter_adapter, "filter_host", filter_host)
    return server


@pytest.fixture
def publisher(transactional_db, redis, server):
    return partial(Publisher, server)


@pytest.fixture
def window(publisher):
    return publisher("window")


@pytest.fixture
def snapshot(publisher):
    return publisher("snapshot", indeed)


@pytest.fixture
def wait(monkeypatch):
    """Moves Django's clock on."""

    def move(**length):
        clock = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: clock() + timedelta(**length))

    return move
