"""The gate that every request passes: it says when the next may leave, and counts those that do."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import cast
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import connection
from django.db.models import F

from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Day, Gate
from scheduler.periodic import pacing
from scheduler.periodic.pacing import Hold, Pace, Usage
from scheduler.running import fenced

PACE_REASONS = {
    Hold.WINDOW: "The window is closed.",
    Hold.QUOTA: "The day's quota is used up.",
    Hold.SPACING: "Keeping to the pace.",
}


@dataclass(frozen=True)
class Wait:
    """`until` is None where only an event can end the wait."""

    reason: str
    until: datetime | None = None


@dataclass(frozen=True)
class Ticket:
    """A counted request, and what it takes to undo the count."""

    day: date
    day_counts: bool
    sent_at: datetime
    previous_sent_at: datetime | None


def clock() -> datetime:
    """The database's time, which all workers share and by which tasks fall due."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        return cast(datetime, cursor.fetchone()[0])


def wait_until(moment: datetime) -> None:
    time.sleep(max(0, (moment - clock()).total_seconds()))


def pace() -> Pace:
    return Pace(
        quotas=tuple(settings.WARMUP_SCHEDULE) if settings.WARMUP_ENABLED else (),
        start_hour=settings.WARMUP_START_HOUR,
        end_hour=settings.WARMUP_END_HOUR,
        zone=ZoneInfo(settings.TIME_ZONE),
        jitter=(settings.JITTER_MIN_SECONDS, settings.JITTER_MAX_SECONDS),
        max_per_minute=settings.DELIVERY_MAX_PER_MINUTE,
    )


def peek() -> Gate:
    return Gate.objects.first() or Gate()


@contextmanager
def locked() -> Iterator[Gate]:
    """A fenced transaction in which nobody else decides, counts or moves. It saves changes to the gate."""
    with fenced():
        gate, _ = Gate.objects.select_for_update().get_or_create(id=True, defaults={"luck": random.random})
        before = dict(vars(gate))
        yield gate
        gate.save(update_fields=[name for name, value in vars(gate).items() if value != before[name]])


def usage(gate: Gate, now: datetime) -> Usage:
    today = pace().day_of(now)
    since = min(gate.ramp_start or date.min, today)
    days = Day.objects.filter(date__range=(since, today)).values_list("date", "sent", "counts")
    used = {day: (sent, counts) for day, sent, counts in days}
    sent, counts = used.pop(today, (0, False))
    return Usage(today, 1 + sum(counted for _, counted in used.values()), sent, counts, gate.last_sent_at)


def wait(gate: Gate, backlog: Backlog, now: datetime) -> Wait | None:
    """Why no request may leave now, if there is a reason."""
    if gate.paused:
        return Wait("Delivery is paused.")
    ready_at = backlog.ready_at(now, probing=bool(gate.blockage))
    if not ready_at or len(backlog.in_flight) >= (1 if gate.blockage else settings.DELIVERY_CONCURRENCY):
        return Wait(backlog.why_idle())
    holds = {
        "": now,
        "Waiting to try a file again.": ready_at,
        "The API asked for a rest, with Retry-After.": gate.quiet_until or now,
        "Waiting to probe the API.": gate.probe_at or now,
    }
    reason, earliest = max(holds.items(), key=lambda hold: hold[1])
    due, hold = pacing.next_send(pace(), usage(gate, now), earliest, gate.ready_since or now, gate.luck)
    return Wait(PACE_REASONS[hold] if due > earliest else reason, due) if due > now else None


def has_quota(gate: Gate, now: datetime) -> bool:
    return pacing.has_quota(pace(), usage(gate, now))


def due_out_of_turn(gate: Gate, now: datetime) -> datetime:
    """A request that a person wants sent now still keeps to the limit for a minute."""
    return max(now, gate.last_sent_at + pace().least_gap) if gate.last_sent_at else now


def count_request(gate: Gate, now: datetime) -> Ticket:
    used = usage(gate, now)
    Day(used.day, pace().quota(used.ramp_day), used.sent + 1, used.counts).save()
    ticket = Ticket(used.day, used.counts, now, gate.last_sent_at)
    gate.last_sent_at, gate.luck = now, random.random()
    return ticket


def advance_ramp(ticket: Ticket) -> None:
    """For a request whose file the API judged. A day of nothing but errors has warmed nothing up."""
    if not ticket.day_counts:
        Day.objects.filter(date=ticket.day).update(counts=True)


def refund(gate: Gate, ticket: Ticket) -> None:
    """For a request that certainly did not reach the API."""
    Day.objects.filter(date=ticket.day, sent__gt=0).update(sent=F("sent") - 1)
    if gate.last_sent_at == ticket.sent_at:
        gate.last_sent_at = ticket.previous_sent_at
