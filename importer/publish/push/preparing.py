"""Makes the record of a listing's next event, at its turn. A listing has at most one that is undelivered."""

from datetime import datetime

from importer.delivery.models import Delivery, Status, Target
from importer.listings.models import Listing
from importer.publish.channels.models import Channel
from importer.publish.push import comparing, events
from importer.publish.push.models import FORGOTTEN, Entry, Event

BY_TYPE = {event.label: event for event in Event}
GATEWAY_TIMEOUT = 504


def prepare(
    target: Target, channel: Channel, listing_id: str, now: datetime, *, closings_only: bool
) -> Delivery | None:
    """None if the listing turns out to need no request. Call with the target's gate locked."""
    comparing.compare(target, channel, [listing_id], now)
    entry = Entry.objects.filter(target=target, listing_id=listing_id).first()
    records = Delivery.objects.of(target.name).filter(filename=listing_id)
    record = records.exclude(status=Status.PROCESSED).first()
    is_open = bool(record and record.status == Status.PROCESSING)
    if record and is_open and (entry is None or may_still_arrive(record)):
        return record
    if entry is None or (entry.due is None and not is_open):
        return None
    event = _folded(entry, record)
    if event is None:
        assert record
        record.delete()
        entry.delete()
        return None
    if closings_only and event != Event.CLOSED:
        return None

    record = record or Delivery(target=target.name, filename=listing_id, started_at=now)
    record.maybe_delivered |= entry.told == FORGOTTEN
    if event == Event.CLOSED:
        data, entry.told = entry.identity, ""
    elif listing := Listing.objects.filter(pk=listing_id).first():
        data = channel.view(listing)
        entry.told, entry.identity = events.digest(data, target.body), events.identity(data)
    else:  # It has been removed since it was compared.
        return None
    entry.due = None
    entry.save()
    try:
        _fill(record, event, events.body(event, entry.changed_at, data, target.body), now)
    except events.ShapeError as error:
        _fill(record, event, "", now)
        record.fail(str(error), now)
        record.stored_as = ""
        record.save()
        record.add_to_history(record.error_message, now)
    return record


def may_still_arrive(record: Delivery) -> bool:
    """Whether its last request got no answer from the partner, who may yet act on it.

    Such an event is repeated unchanged before the next one goes, since the next could otherwise overtake it.
    """
    is_unanswered = record.maybe_delivered and record.response_status in (None, GATEWAY_TIMEOUT)
    return bool(record.token or (record.attempts and is_unanswered))


def _folded(entry: Entry, record: Delivery | None) -> Event | None:
    """The one event that stands for the undelivered record and for what is due. None if they cancel out."""
    if record is None:
        assert entry.due is not None
        return Event(entry.due)
    earlier, is_surely_unsent = BY_TYPE[record.event], not record.maybe_delivered
    if entry.due is None or (earlier, entry.due) == (Event.CREATED, Event.UPDATED):
        return earlier
    if is_surely_unsent and (earlier, entry.due) == (Event.CREATED, Event.CLOSED):
        return None
    if is_surely_unsent and (earlier, entry.due) == (Event.CLOSED, Event.CREATED):
        return Event.UPDATED
    return Event(entry.due)


def _fill(record: Delivery, event: Event, body: str, now: datetime) -> None:
    """A retry keeps its webhook-id. Another body gets a new one, or the partner would drop it as a repeat."""
    if (record.event, record.payload) != (event.label, body):
        record.event, record.payload, record.key = event.label, body, ""
        record.started_at, record.strikes = now, 0
    if record.status == Status.FAILED:
        record.status, record.stored_as, record.failed_at = Status.PROCESSING, None, None
        record.strikes, record.error_message = 0, ""
