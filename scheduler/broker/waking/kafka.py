"""Wakes workers through the first partition of one Kafka topic, whose records are the names of queues.

Every worker reads it from its end. None joins a consumer group, since a rebalance would deafen all of them.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from confluent_kafka import OFFSET_END, Consumer, KafkaError, Producer, TopicPartition

from scheduler.broker.address import Address
from scheduler.broker.waking.interface import Waker
from scheduler.broker.waking.relay import Link, Relay

RECEIVE_SECONDS = 0.5
TIMEOUT_SECONDS = 4
# What librdkafka mends by itself, while other brokers of the cluster still answer.
PASSING_ERRORS = (KafkaError._TRANSPORT, KafkaError._TIMED_OUT, KafkaError._RESOLVE)


class KafkaLink(Link):
    def __init__(self, broker: Address) -> None:
        self._topic = broker.path.strip("/") or "jobmill-wake-ups"
        self._errors: list[KafkaError] = []
        self._configuration: dict[str, Any] = {
            "bootstrap.servers": broker.hosts,
            "client.id": "jobmill",
            "socket.keepalive.enable": True,
            "error_cb": self._errors.append,
            # Errors come through the callback. Its own log would repeat each of them on stderr.
            "log_level": 0,
            **_login(broker),
            **broker.options,
        }

    @cached_property
    def _producer(self) -> Producer:
        own = {"acks": 1, "linger.ms": 0, "message.timeout.ms": TIMEOUT_SECONDS * 1000}
        return Producer(own | self._configuration)

    @cached_property
    def _consumer(self) -> Consumer:
        # The library insists on a group's name, even for a consumer that joins none.
        own = {"group.id": "jobmill", "enable.auto.commit": False}
        consumer = Consumer(own | self._configuration)
        consumer.assign([TopicPartition(self._topic, 0, OFFSET_END)])
        return consumer

    def send(self, queue: str) -> None:
        outcome: list[KafkaError | None] = []
        self._errors.clear()
        self._producer.produce(
            self._topic, queue.encode(), partition=0, on_delivery=lambda error, _: outcome.append(error)
        )
        self._producer.flush(TIMEOUT_SECONDS)
        if outcome != [None]:
            raise self._failure(*outcome)

    def receive(self, queue: str) -> Collection[str]:
        record = self._consumer.poll(RECEIVE_SECONDS)
        if any(error.code() not in PASSING_ERRORS for error in self._errors):
            raise self._failure()
        self._errors.clear()
        if record is None:
            return []
        if error := record.error():
            raise self._failure(error)
        return [(record.value() or b"").decode(errors="replace")]

    def check(self) -> None:
        """A record that names no queue shows that the topic is there, and that this user may write to it."""
        self.send("")

    def close(self) -> None:
        if consumer := vars(self).pop("_consumer", None):
            consumer.close()
        if (producer := vars(self).pop("_producer", None)) is not None:
            producer.purge()

    def _failure(self, error: KafkaError | None = None) -> ConnectionError:
        """The first error of the connection says more than the time-out that follows from it."""
        cause = next(iter(self._errors), error)
        return ConnectionError(f"{cause.str() if cause else 'No answer came'} (topic {self._topic})")


def _login(broker: Address) -> dict[str, str]:
    """A password goes over TLS, unless the URL's own security.protocol says otherwise."""
    if not broker.user:
        return {}
    account = {"sasl.username": broker.user, "sasl.password": broker.password}
    return account | {"security.protocol": "SASL_SSL", "sasl.mechanisms": "PLAIN"}


def open_waker(broker: Address) -> Waker:
    return Relay(lambda: KafkaLink(broker), is_broadcast=True)
