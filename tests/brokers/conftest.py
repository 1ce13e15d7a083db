from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NamedTuple

import pytest
from django.conf import settings as django_settings
from django.db import connection

from config.local import startup
from scheduler.broker import redis_client, waking
from tests.brokers import servers
from tests.brokers.cable import Cable
from tests.scheduler.conftest import declare, start_worker  # noqa: F401

KINDS = [
    "redis",
    "postgres",
    *(pytest.param(kind, marks=pytest.mark.infrastructure) for kind in servers.NEEDS),
]


class Broker(NamedTuple):
    kind: str
    url: str
    # Takes "whole", "cut" or "frozen".
    set_state: Callable[[str], None]


def require(kind):
    if missing := servers.missing_for(kind):
        pytest.skip(f"{', '.join(missing)} is not installed")


@pytest.fixture(scope="session")
def rabbitmq(tmp_path_factory):
    require("amqp")
    with servers.rabbitmq(tmp_path_factory.mktemp("rabbitmq")) as server:
        yield server


@pytest.fixture(scope="session")
def moto(tmp_path_factory):
    require("sqs")
    with servers.moto(tmp_path_factory.mktemp("moto")) as server:
        yield server


@pytest.fixture
def kafka():
    require("kafka")
    with servers.MockKafka() as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def _no_aws_account(monkeypatch):
    for name, value in servers.AWS_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def use(transactional_db, redis, settings, monkeypatch):
    """Points this process at a BROKER_URL."""

    def point_at(url):
        waking.close()
        if settings.BROKER_URL.startswith("redis:"):
            redis_client.client().close()
        redis_client.client.cache_clear()
        settings.BROKER_URL = url
        waking.outage.clear()

    monkeypatch.setattr(waking, "CHECK_SECONDS", 60)
    settings.TASK_SWEEP_SECONDS = 0.1
    yield point_at
    point_at("")


@pytest.fixture(params=KINDS)
def broker(request, use, tmp_path):
    """Each broker in turn, in use by this process."""
    kind = request.param
    if kind == "kafka":
        cluster = request.getfixturevalue("kafka")
        use(cluster.url)
        yield Broker(kind, cluster.url, cluster.set_state)
        use("")
        return
    with closing(Cable(_server_of(kind, request))) as cable:
        url = {
            "redis": f"redis://default:{servers.IN_URL}@127.0.0.1:{cable.port}",
            "postgres": f"postgresql://jobmill:{servers.IN_URL}@127.0.0.1:{cable.port}/{_database()}",
            "amqp": servers.amqp_url(cable.port),
            # A prefix of its own, since the long polls of earlier tests would take this one's wake-ups.
            "sqs": f"{servers.sqs_url(cable.port)}&prefix=test{cable.port}",
        }[kind]
        use(url)
        yield Broker(kind, url, partial(setattr, cable, "state"))
        cable.state = "cut"
        use("")


def _server_of(kind, request):
    if kind == "redis":
        return django_settings.REDIS_URL.removeprefix("unix://")
    if kind == "postgres":
        return startup.home().sockets / ".s.PGSQL.5432"
    return request.getfixturevalue("rabbitmq" if kind == "amqp" else "moto").port


def _database():
    return connection.settings_dict["NAME"]
