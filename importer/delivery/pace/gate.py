"""The gate that a target's every request passes: it says when the next may leave, and counts those that do."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import cast

from django.db import connection
from django.db.models import F

from importer.delivery.models import DEFAULT, Day, Gate, Target
from importer.delivery.outbox import Outbox
from importer.delivery.pace import threads
from scheduler.periodic import pacing
from scheduler.periodic.pacing import Hold, Pace, Usage
from scheduler.running import fenced

PACE_REASONS = {
    Hold.WINDOW: "The window is closed.",
    Hold.QUOTA: "The day's quota is used up.",
    Hold.SPACING: "Keeping to the pace.",
}
THREAD_RECHECK = timedelta(seconds=2)


@dataclass(frozen=True)
class Wait:
    """`until` is None if no time ends the wait, but only something that happens."""

    reason: str
    until: datetime | None = None


@dataclass(frozen=True)
class Ticket:
    """A counted request, and what it takes to undo the count."""

    day: date
    day_counts: bool
    sent_at: datetime
    previous_sent_at: datetime | None
    target: str = DEFAULT


def clock() -> datetime:
    """The database's time, which all workers share and by which tasks fall due."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        return cast(datetime, cursor.fetchone()[0])


def wait_until(moment: datetime) -> None:
    time.sleep(max(0, (moment - clock()).total_seconds()))


def pace(target: str = DEFAULT) -> Pace:
    return Target.objects.named(target).pace


def peek(target: str = DEFAULT) -> Gate:
    """The gate as it stands, without its lock."""
    return Gate.objects.filter(pk=target).first() or Gate(target_name=target)


@contextmanager
def locked(target: str = DEFAULT) -> Iterator[Gate]:
    """A fenced transaction in which nobody else acts on the target. It saves changes to the gate.

    Raises Refused if the target has been removed.
    """
    with fenced():
        gates = Gate.objects.select_for_update()
        gate, _ = gates.get_or_create(target_name=target, defaults={"jitter_fraction": random.random})
        gate.target = Target.objects.named(target)
        before = {name: value for name, value in vars(gate).items() if name != "target"}
        yield gate
        gate.save(update_fields=[name for name, value in before.items() if value != vars(gate)[name]])


def usage(gate: Gate, now: datetime) -> Usage:
    today = gate.target.pace.day_of(now)
    days = Day.objects.filter(target=gate.pk, date__range=(min(gate.ramp_start or date.min, today), today))
    used = {day: (sent, counts) for day, sent, counts in days.values_list("date", "sent", "counts")}
    sent, counts = used.pop(today, (0, False))
    return Usage(today, 1 + sum(counted for _, counted in used.values()), sent, counts, gate.last_sent_at)


def wait(gate: Gate, backlog: Outbox, now: datetime) -> Wait | None:
    """Why no request may leave now, if there is a reason."""
    if gate.paused:
        return Wait("Delivery is paused.")
    probing, in_flight = bool(gate.blockage), len(backlog.in_flight)
    ready_at = backlog.ready_at(now, probing=probing)
    if not ready_at or in_flight >= (1 if probing else gate.target.pace_values["concurrency"]):
        return Wait(backlog.why_idle())
    if not threads.may_take_one(gate, in_flight):
        return Wait("Leaving the workers' threads to other targets.", now + THREAD_RECHECK)
    due, reason = next_slot(gate, gate.target.pace, ready_at, now)
    if urgent_at := backlog.urgent_at(now, probing=probing):
        due, reason = min((due, reason), next_slot(gate, gate.target.pace.without_quota(), urgent_at, now))
    return Wait(reason, due) if due > now else None


def next_slot(gate: Gate, pace: Pace, ready_at: datetime, now: datetime) -> tuple[datetime, str]:
    """When something that is ready at `ready_at` may leave at this pace, and what holds it until then."""
    holds = {
        "": now,
        f"Waiting to try {'an event' if gate.target.channel else 'a file'} again.": ready_at,
        "The API asked for a rest, with Retry-After.": gate.quiet_until or now,
        "Waiting to probe the API.": gate.probe_at or now,
    }
    reason, earliest = max(holds.items(), key=lambda hold: hold[1])
    ready_since = gate.ready_since or now
    due, hold = pacing.next_send(pace, usage(gate, now), earliest, ready_since, gate.jitter_fraction)
    return due, PACE_REASONS[hold] if due > earliest else reason


def has_quota(gate: Gate, now: datetime) -> bool:
    return pacing.has_quota(gate.target.pace, usage(gate, now))


def due_out_of_turn(gate: Gate, now: datetime) -> datetime:
    """A request that a person wants sent now still keeps to the limit for a minute."""
    return max(now, gate.last_sent_at + gate.target.pace.least_gap) if gate.last_sent_at else now


def count_request(gate: Gate, now: datetime) -> Ticket:
    used = usage(gate, now)
    quota = gate.target.pace.quota(used.ramp_day)
    Day(target=gate.pk, date=used.day, quota=quota, sent=used.sent + 1, counts=used.counts).save()
    ticket = Ticket(used.day, used.counts, now, gate.last_sent_at, gate.pk)
    gate.last_sent_at, gate.jitter_fraction = now, random.random()
    return ticket


def advance_ramp(ticket: Ticket) -> None:
    """Call when the API has accepted or rejected something. A day of nothing but errors warms nothing up."""
    if not ticket.day_counts:
        Day.objects.filter(target=ticket.target, date=ticket.day).update(counts=True)


def refund(gate: Gate, ticket: Ticket) -> None:
    """Undo the count of a request that certainly did not reach the API."""
    Day.objects.filter(target=ticket.target, date=ticket.day, sent__gt=0).update(sent=F("sent") - 1)
    if gate.last_sent_at == ticket.sent_at:
        gate.last_sent_at = ticket.previous_sent_at
