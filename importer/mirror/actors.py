"""The mirror's tasks. One task serves a whole burst of changes, or a whole outage, since it defers itself."""

from datetime import timedelta

import dramatiq
from django.conf import settings
from django.utils import timezone

from importer.mirror import backlog
from importer.mirror.followers import mirror_follower
from importer.mirror.status import mirror_status

# How often an idle mirror looks at MongoDB, and tries rejected documents again.
RECHECK = timedelta(minutes=10)


# It takes one thread at most, and on the `system` queue it never waits behind the imports that it follows.
@dramatiq.actor(queue_name="system")
def sync_mirror() -> None:
    if settings.MONGODB_URI:
        mirror_follower().work()


@dramatiq.actor(queue_name="system", schedule=timedelta(minutes=1))
def check_mirror() -> None:
    """Start a sync for what no signal announces, such as pruned logs or the end of an outage."""
    now = timezone.now()
    backlog.trim(now)
    if settings.MONGODB_URI:
        backlog.retry_rejected(before=now - RECHECK)
        status = mirror_status(most=1)
        if status.due or status.last_error or not status.reached_at or now - status.reached_at > RECHECK:
            send_sync()


def send_sync() -> None:
    mirror_follower().send_task()
