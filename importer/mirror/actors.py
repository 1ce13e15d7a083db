"""The mirror's tasks. One row serves a whole burst of changes, or a whole outage, since it defers itself."""

import time
from datetime import timedelta

import dramatiq
from django.conf import settings
from django.utils import timezone

from importer.delivery.models import Delivery
from importer.feeds.models import ImportLog, ImportStatus
from importer.mirror import backlog
from importer.mirror.status import mirror_status
from importer.mirror.sync import MirrorError, sync
from scheduler.errors import Defer
from scheduler.running import report_progress

TURN_SECONDS = 30
WATCH_SECONDS = 1
OUTAGE_SECONDS = 10
# How often an idle mirror looks at MongoDB, and tries rejected documents again.
RECHECK = timedelta(minutes=10)


# It takes one thread at most, and on the `system` queue it never waits behind the imports that it follows.
@dramatiq.actor(queue_name="system")
def sync_mirror() -> None:
    if not settings.MONGODB_URI:
        return
    copied, end_of_turn = 0, time.monotonic() + TURN_SECONDS
    try:
        for documents in sync():
            copied += documents
            report_progress(copied, text="changes copied")
            if time.monotonic() > end_of_turn:
                raise Defer(0, "Catching up")
    except MirrorError as error:
        raise Defer(OUTAGE_SECONDS, str(error)) from None
    # A nudge adds nothing while this task lives, so it ends only when nothing is under way.
    if _is_changing() or mirror_status(most=1).due:
        raise Defer(WATCH_SECONDS, "Watching for changes")


@dramatiq.actor(queue_name="system", schedule=timedelta(minutes=1))
def check_mirror() -> None:
    """The safety net under the nudges."""
    now = timezone.now()
    backlog.trim(now)
    if settings.MONGODB_URI:
        backlog.retry_rejected(before=now - RECHECK)
        status = mirror_status(most=1)
        if status.due or status.last_error or not status.reached_at or now - status.reached_at > RECHECK:
            send_sync()


def send_sync() -> None:
    sync_mirror.send_with_options(no_overlap_key="mirror")


def _is_changing() -> bool:
    return (
        ImportLog.objects.filter(status=ImportStatus.RUNNING).exists()
        or Delivery.objects.unfiled().exclude(token=None).exists()
    )
