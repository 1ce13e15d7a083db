"""What operators do to a target's delivery. Each function raises Refused for a target that does not exist."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from importer.delivery import outbox
from importer.delivery.errors import Refused as Refused
from importer.delivery.folder import folders, intake, placing
from importer.delivery.folder.placing import bring_in as bring_in
from importer.delivery.models import DEFAULT, Day, Delivery, Status, Target
from importer.delivery.pace import alarm, gate
from scheduler.control import resume_queue


@dataclass
class Retried:
    """How many files or events an action reached, and why it did not reach the others."""

    count: int = 0
    problems: list[str] = field(default_factory=list)


def pause(target: str = DEFAULT) -> None:
    """Requests that have already left are still recorded."""
    with gate.locked(target) as state:
        state.paused = True


def resume(target: str = DEFAULT) -> None:
    with gate.locked(target) as state:
        resume_queue(alarm.QUEUE)
        state.paused = False
        alarm.plan(state)


def probe_now(target: str = DEFAULT) -> None:
    """Cut a blockage's backoff short. The window, the quota and the spacing still hold."""
    with gate.locked(target) as state:
        state.probe_at = None
        alarm.plan(state)


def reset(*, forget: bool = False, target: str = DEFAULT) -> None:
    """Make today the ramp's first day. What today has sent still counts, unless the history is forgotten."""
    with gate.locked(target) as state:
        state.ramp_start = None if forget else state.target.pace.day_of(gate.clock())
        if forget:
            outbox.history_forgotten.send(None, target=state.target)
            Day.objects.filter(target=target).delete()
            Delivery.objects.of(target).exclude(stored_as=None).only("pk").delete()
            state.last_sent_at = None
        alarm.plan(state)


def retry(deliveries: Iterable[Delivery]) -> Retried:
    """Send failed deliveries again. A file moves back to the pending folder."""
    retried, targets = Retried(), set()
    for delivery in deliveries:
        targets.add(delivery.target)
        if not delivery.event:
            stored_as = delivery.stored_as if delivery.status == Status.FAILED else None
            _move_back(stored_as, delivery.filename, delivery.target, retried)
            continue
        with gate.locked(delivery.target):
            retried.count += Delivery.objects.filter(pk=delivery.pk).reopen(retry_at=gate.clock())
    for target in targets:
        _plan(target)
    return retried


def retry_files(names: Iterable[str], target: str = DEFAULT) -> Retried:
    """Move files of the failed folder back, whether they have a record or not, under their first names."""
    failed = Delivery.objects.of(target).filter(status=Status.FAILED).order_by("started_at")
    first_names, retried = dict(failed.values_list("stored_as", "filename")), Retried()
    for name in names:
        _move_back(name, first_names.get(name, name), target, retried)
    _plan(target)
    return retried


def retry_all(target: str = DEFAULT) -> Retried:
    """Send all that failed again, except the old copy of a file whose mended version has taken its record."""
    known, records = Target.objects.named(target), Delivery.objects.of(target)
    failed = records.filter(status=Status.FAILED)
    if known.channel:
        return retry(failed.only("target", "event"))
    try:
        names = folders.names_in(known.folders.failed)
    except OSError as error:
        raise Refused(f"{known.folders.failed} cannot be read: {error.strerror}.") from None
    recorded = records.filter(filename__in=map(folders.text_name, names))
    mended = {*recorded.values_list("filename", flat=True)} - {*failed.values_list("stored_as", flat=True)}
    return retry_files((name for name in names if name not in mended), target)


def upload(name: str, content: bytes | IO[bytes], target: str = DEFAULT) -> str:
    """Put a valid file in the pending folder, whatever the records say, and return its name there."""
    name, raw, _ = placing.checked_upload(name, content)
    placing.write(name, raw, Target.objects.named(target))
    _plan(target)
    return name


def _move_back(stored_as: str | None, name: str, target: str, retried: Retried) -> None:
    with gate.locked(target) as state:  # The move that put the file here may not be recorded yet.
        pending, _, failed = placing.folders_of(state.target)
        if not (stored_as and folders.is_plain_name(stored_as) and folders.is_file(failed / stored_as)):
            retried.problems.append(f"{name}: It is not in the failed folder.")
            return
        try:
            folders.move(failed / stored_as, pending / Path(name).name)
        except OSError as error:
            retried.problems.append(f"{name}: {placing.cannot_place(error, state.target)}")
            return
        retried.count += 1
        intake.reopen(folders.text_name(name), target, stored_as=folders.text_name(stored_as))


def _plan(target: str) -> None:
    with gate.locked(target) as state:
        alarm.plan(state)
