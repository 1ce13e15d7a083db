import pytest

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
