"""Against moto, a stand-in for Amazon SQS."""

from contextlib import closing

import pytest

from scheduler.broker import waking
from tests.brokers.servers import sqs_url
from tests.brokers.steps import carries_wake_ups
from tests.harness import eventually

pytestmark = pytest.mark.infrastructure


def client():
    from scheduler.broker.waking.sqs import Account

    return closing(Account(waking.chosen()).client())


def attribute(sqs, queue, name):
    url = sqs.get_queue_url(QueueName=queue)["QueueUrl"]
    return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[name])["Attributes"][name]


def test_it_makes_missing_queues_takes_existing_ones_and_deletes_what_it_receives(moto, use):
    use(f"{sqs_url(moto.port)}&prefix=shop")
    with client() as sqs:
        sqs.create_queue(QueueName="shop-theirs", Attributes={"MessageRetentionPeriod": "300"})
        assert carries_wake_ups("theirs")
        assert carries_wake_ups("new")
        retentions = [attribute(sqs, name, "MessageRetentionPeriod") for name in ("shop-theirs", "shop-new")]
        assert retentions == ["300", "60"]
        eventually(
            lambda: attribute(sqs, "shop-new", "ApproximateNumberOfMessagesNotVisible") == "0", seconds=20
        )


def test_a_missing_region_is_named(moto, use):
    use(sqs_url(moto.port).replace("region=eu-west-1&", ""))
    assert "region" in waking.health().error
