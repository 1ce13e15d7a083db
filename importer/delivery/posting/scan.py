"""The regular look at a target's folders. It makes no request itself, but sets the alarm for the next."""

import time
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from importer.delivery.folder import filing, folders, intake
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import DEFAULT, Delivery, Status, Target
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import sending
from importer.delivery.posting.sending import Outcome

# What a scan has no time for is left to the next scan, or to the file's own turn.
SCAN_SECONDS = min(2, settings.TASK_INTERVAL_SECONDS / 2)

# The pending files that this process found to need a request. Each is read again at its turn.
_screened: dict[Path, set[str]] = {}


def scan(target: str = DEFAULT) -> list[Outcome]:
    """Finish what a crash or a restore left undone, and clear out the files that need no request."""
    with gate.locked(target) as state:
        if not state.target.channel:
            state.folder_problem = folders.prepare(state.target)
        alarm.plan(state)
        if state.paused or state.target.channel:
            return []
    deadline = time.monotonic() + SCAN_SECONDS
    _finish_moves(state.target, deadline)
    outcomes = list(_screen(state.target, deadline))
    _correct_failures(state.target, deadline)
    return outcomes


def _finish_moves(target: Target, deadline: float) -> None:
    unfiled = Delivery.objects.of(target.name).unfiled()
    for pk, name, status in unfiled.values_list("pk", "filename", "status"):
        if time.monotonic() > deadline:
            return
        if status == Status.PROCESSING and not folders.is_gone(name, target):
            continue
        with gate.locked(target.name) as state:
            for delivery in unfiled.with_liveness().filter(pk=pk, is_live=False):
                if delivery.status != Status.PROCESSING:
                    filing.put_away(state, delivery)
                elif folders.is_gone(name, target):
                    filing.abandon(delivery, gate.clock(), target)


def _screen(target: Target, deadline: float) -> Iterator[Outcome]:
    backlog, pending = Backlog.load(target), target.folders.pending
    screened = _screened[pending] = _screened.get(pending, set()) & {*backlog.names}
    for name in backlog.untried(without=screened):
        if time.monotonic() > deadline:
            return
        with gate.locked(target.name):
            record = Delivery.objects.of(target.name).unfiled().filter(filename=name).defer("payload").first()
            is_claimed = record and not record.is_reopened
            delivery = None if is_claimed else intake.admit(name, gate.clock(), target=target)
        if delivery and delivery.status != Status.PROCESSING:
            yield sending.finish(delivery, None, target)
        elif delivery:
            screened.add(name)


def _correct_failures(target: Target, deadline: float) -> None:
    """A restored backup may call a file failed that has been retried and delivered since."""
    failures = Delivery.objects.of(target.name).filter(status=Status.FAILED, stored_as__gt="")
    _, processed, failed = target.folders
    for pk, name, stored_as in failures.values_list("pk", "filename", "stored_as"):
        if time.monotonic() > deadline:
            return
        if not folders.is_file(failed / (stored_as or "")) and folders.is_file(processed / name):
            with gate.locked(target.name):
                for delivery in failures.filter(pk=pk):
                    filing.adopt_if_delivered(delivery, gate.clock(), target)
