"""What waits to be sent to a target, why, and until when."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from importer.delivery import outbox
from importer.delivery.folder import payloads
from importer.delivery.models import DEFAULT, Delivery, Gate
from importer.delivery.pace import gate
from importer.delivery.status import workers
from scheduler.periodic import pacing
from scheduler.periodic.pacing import Usage


@dataclass(frozen=True)
class Waiting:
    name: str
    event: str  # Blank for a file.
    reason: str
    # An estimate that assumes success for everything ahead. None if it is in flight or no time can be given.
    until: datetime | None = None
    is_in_flight: bool = False

    def as_json(self) -> dict[str, object]:
        return {"name": self.name, "event": self.event or None, "reason": self.reason, "until": self.until}


def waiting(now: datetime, target: str = DEFAULT, *, most: int = 50) -> list[Waiting]:
    """The first that wait, in about the order of sending. `delivery_status` has their total."""
    state = workers.gate_as_they_see(target)
    backlog = outbox.load(state.target)
    entries = backlog.first(most)
    records = Delivery.objects.of(target).unfiled().filter(filename__in=[name for name, _, _ in entries])
    errors = dict(records.values_list("filename", "error_message"))
    stopped = "Delivery is paused." if state.paused else state.blockage
    slots, rows = _slots(state, now), []
    for name, event, is_urgent in entries:
        pace = state.target.pace.without_quota() if is_urgent else state.target.pace
        if name in backlog.in_flight:
            rows.append(Waiting(name, event, "Waiting for the API's answer.", is_in_flight=True))
        elif stopped:
            rows.append(Waiting(name, event, stopped))
        elif name in backlog.retries or is_urgent:
            until, reason = gate.next_slot(state, pace, backlog.retries.get(name, now), now)
            rows.append(Waiting(name, event, errors.get(name) or reason or "It is due.", until))
        elif not (event or payloads.is_complete(state.target.folders.pending / name)):
            rows.append(Waiting(name, event, "It seems to be still being copied."))
        else:
            until, reason = next(slots)
            rows.append(Waiting(name, event, reason or "It is due.", until))
    return rows


def _slots(state: Gate, now: datetime) -> Iterator[tuple[datetime, str]]:
    """The moments at which one request after another would leave, and what holds each."""
    pace, used = state.target.pace, gate.usage(state, now)
    due, reason = gate.next_slot(state, pace, now, now)
    while True:
        yield due, reason
        if (day := pace.day_of(due)) != used.day:
            used = Usage(day, used.ramp_day + used.counts)
        used = replace(used, sent=used.sent + 1, counts=True, last_sent_at=due)
        due, hold = pacing.next_send(pace, used, due, state.ready_since or now, 0.5)
        if hold is pacing.Hold.QUOTA or pace.day_of(due) != day:
            reason = "Those ahead of it fill an earlier day."
        elif not reason:
            reason = gate.PACE_REASONS[hold]
