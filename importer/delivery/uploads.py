"""Files that a person hands in, or takes back."""

from collections.abc import Iterable
from enum import StrEnum
from typing import IO

from django.utils import timezone

from importer.delivery.control import Retried
from importer.delivery.errors import Refused
from importer.delivery.folder import folders, intake, placing
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import DEFAULT, Delivery, Status
from importer.delivery.pace import alarm, gate

# A withdrawn file is kept in this subfolder of the failed folder, where no retry looks.
WITHDRAWN = "withdrawn"


class Uploaded(StrEnum):
    ADDED = "added"
    ALREADY_PENDING = "already pending"
    ALREADY_DELIVERED = "already delivered"


def receive(name: str, content: bytes | IO[bytes], target: str = DEFAULT) -> tuple[str, Uploaded]:
    """Upload a file only if it is going to be sent. Returns its name, and what became of it."""
    name, raw, digest = placing.checked_upload(name, content)
    with gate.locked(target) as state:
        records = Delivery.objects.of(target).filter(filename=name)
        if delivered := dict(records.filter(status=Status.PROCESSED).values_list("digest", "processed_at")):
            if digest in delivered:
                return name, Uploaded.ALREADY_DELIVERED
            day = timezone.localdate(max(filter(None, delivered.values()), default=None))
            raise Refused(f"A file of this name was delivered on {day}, with other content. Rename this one.")
        is_new = folders.is_gone(name, state.target)
        placing.write(name, raw, state.target)
        intake.reopen(name, target)
        alarm.plan(state)
    return name, Uploaded.ADDED if is_new else Uploaded.ALREADY_PENDING


def withdraw(names: Iterable[str], target: str = DEFAULT) -> Retried:
    """Take files out of the pending folder before they are sent. They are kept, in `WITHDRAWN`."""
    withdrawn = Retried()
    with gate.locked(target) as state:
        pending, _, failed = placing.folders_of(state.target)
        backlog, unfiled = Backlog.load(state.target), Delivery.objects.of(target).unfiled()
        for name in names:
            is_pending = folders.is_plain_name(name) and folders.is_deliverable(name) and name.isprintable()
            record = unfiled.filter(filename=name).first() if is_pending else None
            if not (is_pending and folders.is_file(pending / name)):
                withdrawn.problems.append(f"{name}: It is not in the pending folder.")
            elif name in backlog.in_flight or (record and record.status == Status.PROCESSED):
                withdrawn.problems.append(f"{name}: Its request has already left.")
            else:
                try:
                    folders.move_aside(pending / name, failed / WITHDRAWN, name)
                except OSError as error:
                    withdrawn.problems.append(f"{name}: It cannot be moved: {error.strerror}.")
                    continue
                withdrawn.count += 1
                if record:
                    _close_as_withdrawn(record)
    return withdrawn


def _close_as_withdrawn(record: Delivery) -> None:
    doubt = " An earlier attempt may have reached the API." if record.maybe_delivered or record.token else ""
    record.fail(f"The file was withdrawn.{doubt}", now := gate.clock())
    record.stored_as = ""
    record.save()
    record.add_to_history(record.error_message, now)
