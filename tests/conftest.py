"""Real, throwaway servers, and the `jobmill` command run against them."""

import pytest
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from scheduler.broker import redis_client, waking
from scheduler.process.event_loop import close_database_thread_connection
from tests.harness import Jobmill, server_urls, throwaway_servers

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

SERVER_FIXTURES = {"embedded", "django_db_setup", "fresh_install"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that `make test-fast` leaves out."""
    for item in items:
        if SERVER_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("servers")


@pytest.fixture(scope="session")
def embedded():
    """PostgreSQL and Redis, running. Gives all three servers by name."""
    with throwaway_servers() as servers:
        yield servers


@pytest.fixture(scope="session")
def django_db_modify_db_settings(embedded):
    """Each pytest process has servers of its own, so the database needs no suffix."""


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)  # Tests start without the default feeds.
        with connection.cursor() as cursor:  # These servers are thrown away, so a commit need not last.
            cursor.execute("ALTER SYSTEM SET fsync = off")
            cursor.execute("SELECT pg_reload_conf()")
    yield
    close_database_thread_connection()  # Or the database could not be dropped.


@pytest.fixture
def redis(embedded):
    """The Redis client, emptied."""
    waking.outage.clear()
    redis_client.client().flushall()
    return redis_client.client()


@pytest.fixture
def jobmill(transactional_db, redis, tmp_path):
    """Runs real `jobmill` processes on the test's database, with short leases and no mirror."""
    with Jobmill(
        tmp_path,
        **server_urls(),
        TASK_LEASE_SECONDS="3",
        TASK_SWEEP_SECONDS="0.1",
        TASK_DRAIN_SECONDS="1",
    ) as runner:
        yield runner


@pytest.fixture
def fresh_install(tmp_path):
    """Runs real `jobmill` processes as a new user would: in an empty home, with embedded servers."""
    with Jobmill(tmp_path, SECRET_KEY="", JOBMILL_ALLOW_PRIVATE_FEEDS="") as runner:
        yield runner
        runner.run("down")
