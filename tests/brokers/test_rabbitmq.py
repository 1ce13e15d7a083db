"""Against a real RabbitMQ."""

import threading
from contextlib import closing, contextmanager

import pytest
from django.db import connection

from scheduler.broker import waking
from scheduler.broker.waking.names import name_in_broker
from scheduler.worker import consumer
from tests.brokers.servers import amqp_url
from tests.brokers.steps import carries_wake_ups, each_ran_once, send
from tests.harness import eventually

pytestmark = pytest.mark.infrastructure


@contextmanager
def administering(rabbitmq):
    import pika

    from scheduler.broker.waking.amqp import Connection

    with closing(Connection(pika.URLParameters(amqp_url(rabbitmq.port)))) as administrator:
        yield administrator.channel()


@contextmanager
def under_load():
    """Tasks are sent for as long as the block lasts, and afterwards each must have run once."""
    sent, ended = [], threading.Event()

    def keep_sending():
        while not ended.wait(0.1):
            sent.extend(send(5))
        connection.close()

    def goes_on():
        goal = len(sent) + 10
        eventually(lambda: len(sent) >= goal)
        each_ran_once(sent[:goal])

    sender = threading.Thread(target=keep_sending)
    sender.start()
    try:
        goes_on()
        yield goes_on
        goes_on()
    finally:
        ended.set()
        sender.join()
    each_ran_once(sent)


def test_it_is_killed_and_restarted_under_load(rabbitmq, use, start_worker, caplog):
    use(amqp_url(rabbitmq.port))
    start_worker(), start_worker()
    with under_load() as goes_on:
        rabbitmq.stop()
        try:
            goes_on()
        finally:
            rabbitmq.start()
        assert carries_wake_ups()
    assert "RabbitMQ is away" in caplog.text
    eventually(lambda: "RabbitMQ is back" in caplog.text)


def test_its_queues_are_purged_and_deleted_under_load(rabbitmq, use, start_worker, monkeypatch):
    monkeypatch.setattr(consumer, "LONGEST_SILENCE_SECONDS", 3600)
    use(amqp_url(rabbitmq.port))
    start_worker(), start_worker()
    with under_load() as goes_on, administering(rabbitmq) as channel:
        for _ in range(200):
            channel.queue_purge(name_in_broker("default"))
        goes_on()
        channel.queue_delete(name_in_broker("default"))
    assert carries_wake_ups()


def test_a_queue_holds_one_wake_up_however_many_are_sent(rabbitmq, use):
    from scheduler.broker.waking.amqp import AmqpLink

    use(amqp_url(rabbitmq.port))
    with closing(AmqpLink(waking.chosen())) as link, administering(rabbitmq) as channel:
        for _ in range(50):
            link.send("unserved")
        link.send("last")
        eventually(lambda: channel.queue_declare("jobmill-last", passive=True).method.message_count)
        assert channel.queue_declare("jobmill-unserved", passive=True).method.message_count == 1


def test_tls_checks_both_sides(rabbitmq, use, start_worker):
    url = amqp_url(rabbitmq.tls_port, "amqps")
    authority, own = f"cacertfile={rabbitmq.folder}/ca.pem", f"certfile={rabbitmq.folder}/client.pem"
    for wrong, cause in (
        (f"{url}?{own}", "CERTIFICATE_VERIFY_FAILED"),
        (f"{url.replace('127.0.0.1', 'localhost')}?{authority}&{own}", "Hostname mismatch"),
        (f"{url}?{authority}", ""),
        (f"{url}?cacertfile=/nonexistent.pem", "cannot be read"),
    ):
        use(wrong)
        health = waking.health()
        assert not health.is_up
        assert cause in health.error

    use(f"{url}?{authority}&{own}")
    assert carries_wake_ups()
    start_worker()
    each_ran_once(send(5))


def test_a_wrong_password_or_virtual_host_is_named(rabbitmq, use):
    use(amqp_url(rabbitmq.port).replace("word", "wrong"))
    error = waking.health().error
    assert "ACCESS_REFUSED" in error
    assert "s3cret" not in error
    use(amqp_url(rabbitmq.port) + "-other")
    assert "jobs-other not found" in waking.health().error
