import dramatiq
import pytest


@pytest.fixture
def declare():
    """`dramatiq.actor` for one test."""
    known = dramatiq.get_broker().actors
    before = set(known)
    yield dramatiq.actor
    for name in set(known) - before:
        del known[name]
