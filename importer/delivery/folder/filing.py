"""Moves a finished delivery's file out of the pending folder, and finds files that have left it already.

The outcome is committed before the move, so after a crash at worst the move is repeated, and not the request.
"""

from datetime import datetime
from itertools import takewhile
from pathlib import Path

from importer.delivery.folder import folders, payloads
from importer.delivery.models import DEFAULT_TARGET, Delivery, Gate, Status, Target

FOUND_DELIVERED = "Found in the processed folder, so it was delivered after this record was last written."
FOUND_FAILED = "Found in the failed folder, so it failed after this record was last written."
REMOVED = "The file was removed or replaced before it was known to be delivered."


def put_away(state: Gate, delivery: Delivery) -> None:
    """Call with the gate locked. If the move fails, the status says why and each scan tries again."""
    unfiled = Delivery.objects.unfiled().filter(
        pk=delivery.pk, status=delivery.status, digest=delivery.digest
    )
    if not unfiled.exists():
        return
    pending, processed, failed = state.target.folders
    source = pending / delivery.filename
    folder = processed if delivery.status == Status.PROCESSED else failed
    try:
        if _holds(source, delivery):
            stored_as = folders.move_aside(source, folder, delivery.filename).name
        else:  # It was moved before a crash, or taken away. A new file of that name has its own turn.
            stored_as = find(folder, delivery)
    except OSError as error:
        state.folder_problem = f"Files cannot be moved to {folder}: {error.strerror}."
    else:
        unfiled.update(stored_as=stored_as)


def abandon(delivery: Delivery, now: datetime, target: Target = DEFAULT_TARGET) -> None:
    """Close the record of a file that is no longer in the pending folder.

    After a backup is restored the records are older than the folders, so the folders are believed.
    """
    delivery.stored_as = ""
    if delivery.status == Status.PROCESSING and not adopt_if_delivered(delivery, now, target):
        delivery.stored_as = find(target.folders.failed, delivery)
        delivery.fail(FOUND_FAILED if delivery.stored_as else REMOVED, now)
        delivery.add_to_history(delivery.error_message, now)
    delivery.save()


def adopt_if_delivered(delivery: Delivery, now: datetime, target: Target) -> bool:
    """If the processed folder holds this very file, record its success."""
    if stored_as := find(target.folders.processed, delivery):
        delivery.succeed(now)
        # The answer that the record holds is an earlier attempt's, which its history keeps.
        delivery.stored_as, delivery.response_status, delivery.response_body = stored_as, None, ""
        delivery.save()
        delivery.add_to_history(FOUND_DELIVERED, now)
    return bool(stored_as)


def find(folder: Path, delivery: Delivery) -> str:
    """The name under which the folder holds the record's file, or "" if it does not."""
    if not folders.is_plain_name(delivery.filename):
        return ""
    taken = takewhile(folders.is_file, folders.places(folder, delivery.filename))
    return next((path.name for path in taken if _holds(path, delivery)), "")


def _holds(path: Path, delivery: Delivery) -> bool:
    payload = payloads.read(path)
    return payload is not None and payload.digest == delivery.digest
