"""The regular look at the pending folder. It makes no request itself, but sets the alarm for the next."""

import time
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from importer.delivery.folder import filing, folders, intake
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Delivery, Status
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import sending
from importer.delivery.posting.sending import Outcome

# What a scan has no time for is left to the next, or to the file's own turn.
SCAN_SECONDS = min(2, settings.TASK_INTERVAL_SECONDS / 2)

# The pending files that this process found to need a request. Each is read again at its turn.
_screened: dict[Path, set[str]] = {}


def scan() -> list[Outcome]:
    """Finish what a crash left undone, and clear out the files that need no request."""
    with gate.locked() as state:
        state.folder_problem = folders.prepare()
        alarm.plan(state)
        if state.paused:
            return []
    deadline = time.monotonic() + SCAN_SECONDS
    _tidy(deadline)
    return list(_screen(deadline))


def _tidy(deadline: float) -> None:
    for pk, name, status in Delivery.objects.unfiled().values_list("pk", "filename", "status"):
        if time.monotonic() > deadline:
            return
        if status == Status.PROCESSING and not folders.is_gone(name):
            continue
        with gate.locked() as state:
            for delivery in Delivery.objects.unfiled().with_liveness().filter(pk=pk, is_live=False):
                if delivery.status != Status.PROCESSING:
                    filing.put_away(state, delivery)
                elif folders.is_gone(name):
                    filing.abandon(delivery, gate.clock())


def _screen(deadline: float) -> Iterator[Outcome]:
    backlog = Backlog.load()
    screened = _screened[settings.PENDING_DIR] = _screened.get(settings.PENDING_DIR, set()) & {*backlog.names}
    for name in backlog.untried(without=screened):
        if time.monotonic() > deadline:
            return
        with gate.locked():
            is_claimed = Delivery.objects.unfiled().filter(filename=name).exists()
            delivery = None if is_claimed else intake.admit(name, gate.clock())
        if delivery and delivery.status != Status.PROCESSING:
            yield sending.finish(delivery)
        elif delivery:
            screened.add(name)
