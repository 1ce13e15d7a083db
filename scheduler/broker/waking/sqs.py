"""Wakes workers through Amazon SQS, with one standard queue for each of Jobmill's."""

import logging
import threading
from collections.abc import Collection
from typing import Any

import boto3
from botocore.config import Config

from scheduler.broker.address import Address
from scheduler.broker.waking.interface import Waker
from scheduler.broker.waking.names import name_in_broker
from scheduler.broker.waking.relay import Link, Relay

# The longest that SQS allows. Each request is billed, and a message ends the wait at once.
RECEIVE_SECONDS = 20
# The shortest life that SQS allows, so that wake-ups do not pile up while every worker is busy.
QUEUE_ATTRIBUTES = {"MessageRetentionPeriod": "60"}


class Account:
    """The client, which threads may share. Making one is slow, and may have to ask for credentials."""

    def __init__(self, broker: Address) -> None:
        self._broker = broker
        self._lock = threading.Lock()
        self._client: Any = None

    def client(self) -> Any:
        options = self._broker.options
        with self._lock:
            self._client = self._client or boto3.Session().client(
                "sqs",
                region_name=options.get("region") or None,
                endpoint_url=options.get("endpoint") or None,
                aws_access_key_id=self._broker.user or None,
                aws_secret_access_key=self._broker.password or None,
                config=Config(
                    connect_timeout=3,
                    read_timeout=RECEIVE_SECONDS + 5,
                    retries={"total_max_attempts": 1},
                    max_pool_connections=100,  # Each queue's long poll holds one.
                ),
            )
        return self._client


class SqsLink(Link):
    def __init__(self, client: Any, prefix: str) -> None:
        self._client, self._prefix = client, prefix
        self._urls: dict[str, str] = {}
        self._received: list[dict[str, str]] = []
        self._received_from = ""

    def send(self, queue: str) -> None:
        self._client.send_message(QueueUrl=self._url(queue), MessageBody=queue)

    def receive(self, queue: str) -> Collection[str]:
        self._received_from = self._url(queue)
        messages = self._client.receive_message(
            QueueUrl=self._received_from, MaxNumberOfMessages=10, WaitTimeSeconds=RECEIVE_SECONDS
        ).get("Messages", [])
        self._received = [
            {"Id": str(number), "ReceiptHandle": message["ReceiptHandle"]}
            for number, message in enumerate(messages)
        ]
        return [queue] if messages else []

    def acknowledge(self) -> None:
        self._client.delete_message_batch(QueueUrl=self._received_from, Entries=self._received)

    def check(self) -> None:
        self._url("default")

    def close(self) -> None:
        """The client is shared, and stays open."""

    def _url(self, queue: str) -> str:
        """A queue that exists is taken as it is, so those who make their own need not allow CreateQueue."""
        if queue not in self._urls:
            name = name_in_broker(queue, self._prefix)
            try:
                answer = self._client.get_queue_url(QueueName=name)
            except self._client.exceptions.QueueDoesNotExist:
                answer = self._client.create_queue(QueueName=name, Attributes=QUEUE_ATTRIBUTES)
            self._urls[queue] = answer["QueueUrl"]
        return self._urls[queue]


def open_waker(broker: Address) -> Waker:
    # Below this level it logs whole requests, with their signatures.
    logging.getLogger("botocore").setLevel(logging.WARNING)
    account, prefix = Account(broker), broker.options.get("prefix") or "jobmill"
    return Relay(lambda: SqsLink(account.client(), prefix), is_broadcast=False)
