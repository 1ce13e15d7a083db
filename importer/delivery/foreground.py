"""Delivery in the calling process, for commands that must work while no worker runs."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import dramatiq
from django.conf import settings

from importer.delivery import actors, outbox
from importer.delivery.errors import Refused
from importer.delivery.models import DEFAULT, Status, Target
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import scan
from importer.delivery.posting.sending import Outcome
from scheduler.store.states import State
from scheduler.worker.inline import run_here


def run(target: str = DEFAULT) -> Iterator[Outcome]:
    """One scan, and the requests that fall due before the next would start."""
    outbox.refresh_wanted.send(None, target=Target.objects.named(target))
    next_scan = gate.clock() + timedelta(seconds=settings.TASK_INTERVAL_SECONDS)
    yield from scan.scan(target)
    while True:
        with gate.locked(target) as state:
            due = alarm.plan(state)
        if due is None or due > next_scan:
            return
        gate.wait_until(due)
        outcome = _outcome_of(actors.send_next_file.message(target))
        if outcome is None:  # A worker has taken this turn, and will take the next ones.
            return
        yield outcome
        if outcome.status == Status.PROCESSING and gate.peek(target).blockage:
            return


def send(path: Path, *, force: bool, target: str = DEFAULT) -> Outcome:
    message = actors.process_single_file.message(str(path), force=force, patient=True, target=target)
    outcome = _outcome_of(message)
    assert outcome
    return outcome


def _outcome_of(message: dramatiq.Message[Any]) -> Outcome | None:
    task = run_here(message)
    if task.state != State.SUCCEEDED:
        raise Refused(task.error.removeprefix("Fail: ") or "The task was interrupted.")
    return Outcome(**task.result) if task.result else None
