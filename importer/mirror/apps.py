"""Wakes the mirror when an import log or a delivery changes. Listings wake it as they do any follower."""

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

        for model in (Delivery, ImportLog):
            post_save.connect(_wake_after_commit, model)


def _wake_after_commit(instance: object, **signal: Any) -> None:
    from importer.delivery.models import DEFAULT
    from importer.listings.followers.registry import wake
    from importer.mirror.followers import mirror_follower

    # Only the default target's deliveries are copied.
    if settings.MONGODB_URI and getattr(instance, "target", DEFAULT) == DEFAULT:
        transaction.on_commit(lambda: wake([mirror_follower()]), robust=True)
