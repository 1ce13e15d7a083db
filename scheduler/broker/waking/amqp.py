"""Wakes workers through RabbitMQ, which holds at most one message for each queue."""

import logging
import ssl
import threading
from collections.abc import Collection
from functools import cached_property
from typing import Any

import pika
from pika.adapters.thread_safe_connection import Channel
from pika.adapters.utils.connection_workflow import AMQPConnectorException
from pika.exceptions import AMQPConnectionError

from scheduler.broker.address import Address
from scheduler.broker.waking.interface import Waker
from scheduler.broker.waking.names import name_in_broker
from scheduler.broker.waking.relay import Link, Relay

RECEIVE_SECONDS = 1.0
TIMEOUT_SECONDS = 4
HEARTBEAT_SECONDS = 10
# A virtual host may default to quorum queues, which would write each wake-up to several disks.
QUEUE_ARGUMENTS = {"x-queue-type": "classic", "x-max-length": 1}


class Connection(pika.Connection):
    """pika leaves its loop's sockets to the garbage collector, and an outage makes a connection every second."""

    def _clean_up_after_ioloop(self, *arguments: Any, **options: Any) -> None:
        super()._clean_up_after_ioloop(*arguments, **options)
        self._connection.ioloop.close()


class AmqpLink(Link):
    def __init__(self, broker: Address) -> None:
        try:
            self._connection = Connection(_parameters(broker))
        except (AMQPConnectionError, AMQPConnectorException) as error:
            raise ConnectionError(_cause(error)) from error
        self._heard = threading.Event()
        self._declared: set[str] = set()

    @cached_property
    def _channel(self) -> Channel:
        return self._connection.channel()

    def send(self, queue: str) -> None:
        self._channel.basic_publish("", self._declare(queue), b"")

    def receive(self, queue: str) -> Collection[str]:
        """It subscribes only for this long, since RabbitMQ would also hand wake-ups to a worker that is full."""
        tag = self._channel.basic_consume(self._declare(queue), lambda *_: self._heard.set(), auto_ack=True)
        self._heard.wait(RECEIVE_SECONDS)
        self._channel.basic_cancel(tag)
        if not self._heard.is_set():
            return []
        self._heard.clear()
        return [queue]

    def check(self) -> None:
        """Declaring a queue also shows that this user is allowed to."""
        self._declare("default")

    def close(self) -> None:
        self._connection.abort(TIMEOUT_SECONDS)

    def _declare(self, queue: str) -> str:
        name = name_in_broker(queue)
        if name not in self._declared:
            # RabbitMQ 4 phases out shared queues that are not durable. The messages still stay in memory.
            self._channel.queue_declare(name, durable=True, arguments=QUEUE_ARGUMENTS)
            self._declared.add(name)
        return name


def _parameters(broker: Address) -> pika.URLParameters:
    options = broker.options
    parameters = pika.URLParameters(broker.url.partition("?")[0])
    parameters.heartbeat = int(options.get("heartbeat", HEARTBEAT_SECONDS))
    parameters.socket_timeout = parameters.stack_timeout = TIMEOUT_SECONDS
    # RabbitMQ stops reading from publishers while it is short of memory or disk.
    parameters.blocked_connection_timeout = TIMEOUT_SECONDS
    parameters.client_properties = {"connection_name": "jobmill"}
    if broker.scheme == "amqps":
        try:
            context = ssl.create_default_context(cafile=options.get("cacertfile"))
            if "certfile" in options:
                context.load_cert_chain(options["certfile"], options.get("keyfile"))
        except OSError as error:
            raise ConnectionError(
                f"A certificate or key that BROKER_URL names cannot be read: {error}"
            ) from None
        parameters.ssl_options = pika.SSLOptions(context, parameters.host)
    return parameters


def _cause(error: object) -> str:
    """pika wraps the system's own error several times, in exceptions that have no text."""
    while inner := getattr(error, "exception", None) or next(iter(getattr(error, "args", ())), None):
        if isinstance(error, OSError):
            break
        error = inner
    return str(error) or repr(error)


def open_waker(broker: Address) -> Waker:
    # It logs a page for each failed try. Jobmill logs an outage once.
    logging.getLogger("pika").setLevel(logging.CRITICAL)
    return Relay(lambda: AmqpLink(broker), is_broadcast=False)
