"""Wakes the mirror when something that it copies has changed."""

from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_save


class MirrorConfig(AppConfig):
    name = "importer.mirror"

    def ready(self) -> None:
        from importer.delivery.models import Delivery
        from importer.feeds.models import ImportLog
        from importer.listings.store.lock import listings_changed

        listings_changed.connect(_changed)
        for model in (Delivery, ImportLog):
            post_save.connect(_changed, model)


def _changed(**signal: Any) -> None:
    if settings.MONGODB_URI:
        transaction.on_commit(_nudge, robust=True)


def _nudge() -> None:
    from scheduler.models import Worker

    # With no worker the task would only sit in the queue. The schedule sends one when workers return.
    if Worker.objects.live().exists():
        from importer.mirror.actors import send_sync

        send_sync()
