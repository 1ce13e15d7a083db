from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from tests.feedserver import FeedServer
from tests.publisher import Publisher, indeed


@pytest.fixture
def server():
    with FeedServer() as running:
        yield running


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
