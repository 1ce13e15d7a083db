"""Decides whether a pending file needs a request, from its content and the records of its name."""

import os
from datetime import datetime

from django.conf import settings

from importer.delivery.folder import filing, payloads
from importer.delivery.folder.payloads import Payload
from importer.delivery.models import Delivery, Status

CHANGED = (
    "A file of this name was already delivered, with different content. "
    "Rename it, or send it with `jobmill delivery send --force`."
)


def admit(name: str, now: datetime, *, force: bool = False, at_once: bool = False) -> Delivery | None:
    """The file's record, or None if the file has gone or is still being copied. Call with the gate locked.

    A record that needs a request is `processing`, and the caller's to save. Any other awaits its move.
    """
    path = settings.PENDING_DIR / name
    payload = payloads.read(path)
    if payload and not (at_once or payload.is_whole or payloads.is_settled(path)):
        return None
    records = list(Delivery.objects.filter(filename=name).order_by("-started_at"))
    if claimed := next((record for record in records if record.stored_as is None), None):
        if payload and payload.digest == claimed.digest:
            return claimed
        filing.abandon(claimed, now)
    if payload is None:
        return None

    delivered = [record for record in records if record.status == Status.PROCESSED]
    if same := next((record for record in delivered if record.digest == payload.digest), None):
        same.stored_as = None
        same.save(update_fields=["stored_as"])
        return same

    earlier = next((record for record in records if _came_back(record, payload)), Delivery())
    delivery = Delivery(
        id=earlier.id,
        filename=name,
        payload=payload.text,
        digest=payload.digest,
        started_at=now,
        attempts=earlier.attempts if earlier.digest == payload.digest else 0,
    )
    delivery._state.adding = earlier._state.adding  # Else Django would insert the earlier id again.
    if fault := payload.fault or (CHANGED if delivered and not force else ""):
        delivery.fail(fault, now)
        delivery.save()
    return delivery


def _came_back(record: Delivery, payload: Payload) -> bool:
    """A failed file that returns, mended or not, takes up its record again."""
    if record.status != Status.FAILED:
        return False
    is_kept = record.stored_as and os.path.lexists(settings.FAILED_DIR / record.stored_as)
    return record.digest == payload.digest or not is_kept
