"""What a new installation shows: two made-up feeds that overlap, and a public channel of their listings."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from importer.feeds import operations as feeds
from importer.feeds.models import Feed
from importer.publish.channels import operations as channels
from importer.publish.channels.models import Channel

CAREERS = "sample-careers"
CAREERS_FILE = Path(__file__).with_name("careers.xml")
CHANNEL = "sample"
# The links are tested too, so that a real feed which is given one of these names is not published by it.
WHERE = f"source:(sample OR {CAREERS}) AND link:*.example.com*"


@transaction.atomic
def install() -> None:
    """Have a worker import the sample, unless there are listings already. Then nothing is added or published."""
    if not feeds.add_sample():
        return
    if not Feed.objects.filter(name=CAREERS).exists():
        careers = Feed(name=CAREERS, url=str(CAREERS_FILE), is_file=True, is_sample=True, paused=True)
        feeds.import_now(feeds.add(careers))
    if not Channel.objects.find(CHANNEL):
        template = "https://board.example.com/jobs/{id}"
        channels.add(CHANNEL, title="Sample jobs", where=WHERE, public=True, page_template=template)


def is_sample(channel: Channel) -> bool:
    """Once its selection has been edited, it is the user's own."""
    return (channel.name, channel.where) == (CHANNEL, WHERE)


def channel() -> Channel | None:
    return Channel.objects.filter(name=CHANNEL, where=WHERE).first()


def feed_removed(instance: Feed, **signal: Any) -> None:
    """The channel goes with the last of the sample's feeds, unless a target pushes it."""
    if instance.is_sample and not Feed.objects.filter(is_sample=True).exists() and channel():
        with suppress(ValidationError):
            channels.remove(CHANNEL)
