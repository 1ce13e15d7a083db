"""Declares the follower that copies to MongoDB."""

from collections.abc import Iterator
from typing import Any

import dramatiq
from django.conf import settings
from django.db.models import Model

from importer.delivery.models import DEFAULT, Delivery
from importer.feeds.models import ImportLog, ImportStatus
from importer.listings.followers.follower import Follower, task_message
from importer.mirror.models import Collection, Progress
from importer.mirror.status import mirror_status
from scheduler.errors import Defer

OUTAGE_SECONDS = 10


class _MirrorFollower(Follower):
    """It takes its batches in `sync`, which also copies import logs and deliveries over the same connection."""

    def cursor_row(self) -> tuple[type[Model], object]:
        return Progress, Collection.LISTINGS

    def batches(self, *, wait: bool = True) -> Iterator[int]:
        # It imports pymongo, which a process that only wakes the mirror should not pay for.
        from importer.mirror.sync import MirrorError, sync

        try:
            yield from sync()
        except MirrorError as error:
            raise Defer(OUTAGE_SECONDS, str(error)) from None

    def rebuild(self) -> None:
        from importer.mirror.backlog import start_over

        start_over()

    def message(self) -> dramatiq.Message[Any]:
        return task_message("sync_mirror", "system", key="mirror")

    def expects_more(self, done: int) -> bool:
        return (
            ImportLog.objects.filter(status=ImportStatus.RUNNING).exists()
            or Delivery.objects.of(DEFAULT).unfiled().exclude(token=None).exists()
            or bool(mirror_status(most=1).due)
        )


def mirror_follower() -> Follower:
    return _MirrorFollower("mirror", handle=None, is_on=bool(settings.MONGODB_URI))


def followers() -> list[Follower]:
    return [mirror_follower()]
