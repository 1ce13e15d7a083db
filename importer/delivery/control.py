"""What operators do to the delivery."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import IO

from django.conf import settings

from importer.delivery.folder import folders, payloads
from importer.delivery.models import Day, Delivery, Status
from importer.delivery.pace import alarm, gate
from scheduler.control import resume_queue


class Refused(Exception):
    """The message tells the operator why."""


@dataclass
class Retried:
    count: int = 0
    problems: list[str] = field(default_factory=list)


def pause() -> None:
    """Requests that have left are still recorded."""
    with gate.locked() as state:
        state.paused = True


def resume() -> None:
    resume_queue(alarm.QUEUE)
    with gate.locked() as state:
        state.paused = False
        alarm.plan(state)


def probe_now() -> None:
    """Cut a blockage's backoff short. The window, the quota and the spacing still hold."""
    with gate.locked() as state:
        state.probe_at = None
        alarm.plan(state)


def reset(*, forget: bool = False) -> None:
    """Make today the ramp's first day. What today has sent still counts, unless the history is forgotten."""
    with gate.locked() as state:
        state.ramp_start = None if forget else gate.pace().day_of(gate.clock())
        if forget:
            Day.objects.all().delete()
            Delivery.objects.exclude(stored_as=None).only("pk").delete()
            state.last_sent_at = None
        alarm.plan(state)


def retry(deliveries: Iterable[Delivery]) -> Retried:
    """Move the files of failed deliveries back to the pending folder."""
    return _move_back(
        (delivery.stored_as if delivery.status == Status.FAILED else None, delivery.filename)
        for delivery in deliveries
    )


def retry_files(names: Iterable[str]) -> Retried:
    """Move files of the failed folder back, whether they have a record or not, under their first names."""
    failed = Delivery.objects.filter(status=Status.FAILED).order_by("started_at")
    first_names = dict(failed.values_list("stored_as", "filename"))
    return _move_back((name, first_names.get(name, name)) for name in names)


def upload(name: str, content: bytes | IO[bytes]) -> str:
    """Put a valid file in the pending folder, and return its name there. Raises Refused."""
    name = PureWindowsPath(name).name.strip()  # It knows both kinds of slash.
    if not (folders.is_deliverable(name) and name.isprintable()):
        raise Refused("The name must be printable, end in .json or .txt, and not start with a dot.")
    raw = content if isinstance(content, bytes) else content.read(settings.DELIVERY_MAX_BYTES + 1)
    if fault := payloads.too_large() if len(raw) > settings.DELIVERY_MAX_BYTES else payloads.parse(raw).fault:
        raise Refused(fault)
    try:
        folders.write(BytesIO(raw), settings.PENDING_DIR / name)
    except OSError as error:
        raise Refused(_cannot_place(error)) from None
    with gate.locked() as state:
        alarm.plan(state)
    return name


def bring_in(path: Path) -> str:
    """Have the file in the pending folder, and return its name there. Only a failed file is moved."""
    name = folders.text_name(path.name)
    if not folders.is_deliverable(name):
        raise Refused("The name must end in .json or .txt, and not start with a dot.")
    if not folders.is_file(path):
        raise Refused(f"There is no file {path}.")
    target = settings.PENDING_DIR / name
    try:
        if path.parent.resolve() not in (settings.PENDING_DIR, settings.FAILED_DIR):
            with path.open("rb") as content:
                folders.write(content, target)
        elif path.parent.resolve() / path.name != target:
            folders.move(path, target)
    except OSError as error:
        raise Refused(_cannot_place(error)) from None
    return name


def _move_back(files: Iterable[tuple[str | None, str]]) -> Retried:
    retried = Retried()
    for stored_as, name in files:
        source = settings.FAILED_DIR / (stored_as or "")
        try:
            if stored_as and folders.is_plain_name(stored_as) and folders.is_file(source):
                with gate.locked():  # The move that put it here may not be recorded yet.
                    folders.move(source, settings.PENDING_DIR / Path(name).name)
                retried.count += 1
            else:
                retried.problems.append(f"{name}: It is not in the failed folder.")
        except OSError as error:
            retried.problems.append(f"{name}: {_cannot_place(error)}")
    with gate.locked() as state:
        alarm.plan(state)
    return retried


def _cannot_place(error: OSError) -> str:
    if isinstance(error, FileExistsError) and settings.PENDING_DIR.is_dir():
        return "Another file of that name is pending."
    return f"The file cannot be put in the pending folder: {error.strerror}."
