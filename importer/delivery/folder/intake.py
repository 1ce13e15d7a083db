"""Decides whether a pending file needs a request, from its content and the records of its name."""

from datetime import datetime

from importer.delivery.folder import filing, payloads
from importer.delivery.folder.payloads import Payload
from importer.delivery.models import DEFAULT_TARGET, Delivery, Status, Target

CHANGED = (
    "A file of this name was already delivered, with different content. "
    "Rename it, or send it with `jobmill delivery send --force`."
)


def admit(
    name: str, now: datetime, *, force: bool = False, at_once: bool = False, target: Target = DEFAULT_TARGET
) -> Delivery | None:
    """The file's record, or None if the file has gone or is still being copied. Call with the gate locked.

    A record that needs a request is `processing`, and the caller saves it. Any other awaits its file's move.
    """
    path = target.folders.pending / name
    payload = payloads.read(path)
    if payload and not (at_once or payload.is_whole or payloads.is_settled(path)):
        return None
    records = list(Delivery.objects.of(target.name).filter(filename=name).order_by("-started_at"))
    if claimed := next((record for record in records if record.stored_as is None), None):
        if payload and payload.digest == claimed.digest and not claimed.is_reopened:
            return claimed
        if not (payload and claimed.is_reopened) or _delivered_with(payload, records):
            filing.abandon(claimed, now, target)
    if payload is None:
        return None

    if same := _delivered_with(payload, records):
        same.stored_as = None
        same.save(update_fields=["stored_as"])
        return same

    delivery = _record_for(payload, records)
    delivery.target, delivery.filename, delivery.started_at = target.name, name, now
    was_delivered = any(record.status == Status.PROCESSED for record in records)
    if fault := payload.fault or (CHANGED if was_delivered and not force else ""):
        delivery.fail(fault, now)
        delivery.save()
        delivery.add_to_history(fault, now)
    return delivery


def reopen(name: str, target: str, stored_as: str | None = None) -> None:
    """Show at once that a failed file is on its way again. Call with the gate locked."""
    records = Delivery.objects.of(target).filter(filename=name)
    failed = records.filter(status=Status.FAILED, **({"stored_as": stored_as} if stored_as else {}))
    if not records.unfiled().exists():  # A name can have only one record under way.
        records.filter(pk__in=failed.order_by("-started_at")[:1]).reopen()


def _delivered_with(payload: Payload, records: list[Delivery]) -> Delivery | None:
    delivered = (record for record in records if record.status == Status.PROCESSED)
    return next((record for record in delivered if record.digest == payload.digest), None)


def _record_for(payload: Payload, records: list[Delivery]) -> Delivery:
    """A file that comes back after a failure, mended or not, takes up its record again."""
    delivery = Delivery(payload=payload.text, digest=payload.digest)
    if undelivered := [record for record in records if record.status != Status.PROCESSED]:
        earlier = max(undelivered, key=lambda record: (record.is_reopened, record.digest == payload.digest))
        delivery.id, delivery._state.adding = earlier.id, False
        if earlier.digest == payload.digest:
            delivery.attempts, delivery.key = earlier.attempts, earlier.key
    return delivery
