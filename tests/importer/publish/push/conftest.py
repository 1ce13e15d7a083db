import pytest

from importer.publish.channels.models import Channel
from importer.publish.push.followers import followers
from tests.importer.delivery.conftest import api, rig, warm  # noqa: F401
from tests.importer.delivery.rig import targets
from tests.importer.publish.push.partner import SECRET, Partner


@pytest.fixture
def channel(db):
    return Channel.objects.create(name="cooks", where="title:cook")


@pytest.fixture
def partner(rig, channel):  # noqa: F811
    return Partner(rig.api)


@pytest.fixture
def push(partner):
    """Adds the target, with these options."""
    return lambda *options: targets(
        "add", "partner", partner.url, "--push", "cooks", "--secret", SECRET, *options
    )


@pytest.fixture
def work(rig):  # noqa: F811
    """Lets the follower catch up, and then sends."""

    def work(**duration):
        followers()[0].catch_up()
        rig.work(**duration or {"hours": 1})

    return work
