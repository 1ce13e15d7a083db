import pytest
from requests_hardened import ip_filter, ip_filter_adapter

from tests.feedserver import FeedServer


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
