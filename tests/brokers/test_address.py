import os
import runpy
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from scheduler.broker import address
from tests.harness import ROOT

DATABASE = {"DATABASE_URL": "postgresql://127.0.0.1/jobmill"}


def read_settings(**env):
    with mock.patch.dict(os.environ, env):
        return runpy.run_path(str(ROOT / "config/settings/servers.py"))


@pytest.mark.parametrize(
    ("url", "kind", "shown"),
    [
        ("postgres", "postgres", ""),
        ("PostgreSQL", "postgres", ""),
        (
            "postgresql://me:s3cret@one:5432,two/db?password=s3cret",
            "postgres",
            "postgresql://one:5432,two/db",
        ),
        ("postgresql://me:s3c?ret@one/db", "postgres", "postgresql://one/db"),
        ("postgresql://one/db?password=a@s3cret", "postgres", ""),
        ("rediss://:s3cret@cache:6380/2", "redis", "rediss://cache:6380/2"),
        ("redis://:12/s3cret@cache", "redis", "redis://cache"),
        ("unix:///run/redis.sock?password=s3cret", "redis", "unix:///run/redis.sock"),
        ("AMQPS://me:s3cret@rabbit/%2F?cacertfile=/ca.pem", "amqp", "amqps://rabbit/%2F"),
        ("amqp://me:s3c@ret@[::1]:5673//", "amqp", "amqp://[::1]:5673//"),
        ("sqs://", "sqs", ""),
        ("sqs://KEY:s3cret%2F+@?region=eu-west-1", "sqs", ""),
        ("kafka://me:s3cret@a:9092,b/topic?ssl.key.password=s3cret", "kafka", "kafka://a:9092,b/topic"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, kind, shown):
    broker = address.parse(url)
    assert (broker.kind.key, broker.shown) == (kind, shown)
    assert "s3c" not in repr(broker)


def test_secrets_are_decoded_and_taken_out_of_a_clients_message():
    broker = address.parse("kafka://me:a%2Fb+c@host?ssl.key.password=d+e%3D")
    assert (broker.password, broker.options) == ("a/b+c", {"ssl.key.password": "d+e="})
    assert broker.without_secrets(f"a/b+c, d+e= and {broker.url}") == "***, *** and ***"


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("rabbitmq", "must be postgres, or a URL"),
        ("nats://me:s3cret@host", "must be postgres, or a URL"),
        ("amqp://me:s3cret/word@host", "written as %40"),
        ("amqp://me:12?s3cret@host", "written as %40"),
        ("amqp://me:s3cret#word@host", "written as %40"),
        ("sqs://KEY:s3cret/word@", "written as %40"),
        ("amqp://me:s3cret@[host", "cannot be read"),
        ("amqp://", "must name a host"),
        ("amqp://me:s3cret", "must name a host"),
        ("kafka://one:9092,", "must name a host"),
        ("amqp://one,two", "one host"),
        ("amqp://host?cacertfile=/ca.pem", "amqps://"),
        ("amqp://host?password=s3cret", "unknown option"),
        ("amqp://host?heartbeat=often", "heartbeat"),
        ("sqs://eu-west-1", "no host"),
        ("redis://:s3cret@host:port", "must be a URL that starts with redis://"),
        ("postgresql://me:s3cret@host/db?sslmod=require", "must be a URL that starts with postgresql://"),
    ],
)
def test_a_wrong_address_is_refused_without_repeating_it(url, complaint, monkeypatch):
    monkeypatch.setattr(address, "find_spec", lambda name: True)
    with pytest.raises(ImproperlyConfigured, match=f"^BROKER_URL .*{complaint}") as refusal:
        read_settings(BROKER_URL=url)
    assert "s3cret" not in str(refusal.value)


def test_a_missing_client_is_named_with_its_extra(monkeypatch):
    monkeypatch.setattr(address, "find_spec", lambda name: None)
    with pytest.raises(
        ImproperlyConfigured, match=r"Kafka, .* extra `kafka`, .* `pip install confluent-kafka`"
    ):
        read_settings(BROKER_URL="kafka://127.0.0.1")


def test_the_broker_takes_the_place_of_redis():
    assert read_settings()["EMBEDDED_REDIS"]
    assert not read_settings(BROKER_URL="postgres")["EMBEDDED_REDIS"]
    assert read_settings(**DATABASE, BROKER_URL="postgres")["REDIS_URL"] == ""
    both = {"REDIS_URL": "redis://127.0.0.1/1", "BROKER_URL": "redis://127.0.0.1/2"}
    assert read_settings(**DATABASE, **both)["REDIS_URL"] == both["BROKER_URL"]
