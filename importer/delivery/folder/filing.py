"""Moves a finished delivery's file out of the pending folder.

The outcome is committed first, so a crash leaves at worst a move to do again, and never a request.
"""

from datetime import datetime
from itertools import takewhile
from pathlib import Path

from django.conf import settings

from importer.delivery.folder import folders, payloads
from importer.delivery.models import Delivery, Gate, Status


def put_away(state: Gate, delivery: Delivery) -> None:
    """Call with the gate locked. If the move fails, the status says why and each scan tries again."""
    unfiled = Delivery.objects.unfiled().filter(
        pk=delivery.pk, status=delivery.status, digest=delivery.digest
    )
    if not unfiled.exists():
        return
    source = settings.PENDING_DIR / delivery.filename
    folder = settings.PROCESSED_DIR if delivery.status == Status.PROCESSED else settings.FAILED_DIR
    try:
        if _holds(source, delivery):
            stored_as = folders.move_aside(source, folder, delivery.filename).name
        else:  # Moved before a crash, or taken away. A new file of that name has its own turn.
            taken = takewhile(Path.exists, folders.places(folder, delivery.filename))
            stored_as = next((path.name for path in taken if _holds(path, delivery)), "")
    except OSError as error:
        state.folder_problem = f"Files cannot be moved to {folder}: {error.strerror}."
    else:
        unfiled.update(stored_as=stored_as)


def abandon(delivery: Delivery, now: datetime) -> None:
    """Close the record of a file that was removed or replaced while it waited."""
    if delivery.status == Status.PROCESSING:
        delivery.fail("The file was removed or replaced before it was known to be delivered.", now)
    delivery.stored_as = ""
    delivery.save()


def _holds(path: Path, delivery: Delivery) -> bool:
    payload = payloads.read(path)
    return payload is not None and payload.digest == delivery.digest
