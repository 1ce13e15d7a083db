"""Tells the sample's channel when its feeds have gone, since feeds know no channel."""

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete


class PublishConfig(AppConfig):
    name = "importer.publish"

    def ready(self) -> None:
        post_delete.connect(_feed_removed, "feeds.Feed")


def _feed_removed(**signal: Any) -> None:
    from importer.publish import sample  # It imports actors, and declaring those needs the broker.

    sample.feed_removed(**signal)
