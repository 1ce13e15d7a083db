"""Against librdkafka's mock cluster, a stand-in for Kafka."""

import pytest

from scheduler.broker import waking
from tests.brokers.servers import IN_URL
from tests.brokers.steps import carries_wake_ups

pytestmark = pytest.mark.infrastructure


def test_the_partitions_leader_is_lost(kafka, use):
    kafka.set_leader(1)
    use(kafka.url)
    assert carries_wake_ups()
    kafka.set_leader(2)
    kafka.set_state("cut", brokers=[1])
    assert carries_wake_ups()


def test_a_record_that_is_no_wake_up_is_passed_over(kafka, use):
    from confluent_kafka import Producer

    use(kafka.url)
    assert carries_wake_ups()
    stranger = Producer({"bootstrap.servers": kafka.hosts})
    for value in (None, b"\xff\x00"):
        stranger.produce("jobmill-wake-ups", value, partition=0)
    assert stranger.flush(30) == 0
    assert carries_wake_ups()


def test_a_mistyped_option_is_named(kafka, use):
    use(f"{kafka.url}&security.protocl=SSL")
    assert "security.protocl" in waking.health().error


def test_a_password_is_not_sent_to_a_server_without_tls(kafka, use):
    use(kafka.url.replace("://", f"://jobmill:{IN_URL}@"))
    health = waking.health()
    assert not health.is_up
    assert "s3cret" not in health.error + health.summary()
