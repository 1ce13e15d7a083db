"""The figures that say where a target stands."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.db.models import Count

from importer.delivery import outbox
from importer.delivery.environment import PaceValues
from importer.delivery.errors import Refused
from importer.delivery.folder import folders
from importer.delivery.models import DEFAULT, DEFAULT_TARGET, Day, Delivery, Status, Target
from importer.delivery.pace import gate
from importer.delivery.status import workers
from scheduler.periodic import pacing
from scheduler.periodic.pacing import Pace, RampDay

FURTHEST_PROJECTION_DAYS = 3_660


@dataclass(frozen=True)
class DeliveryStatus:
    day: int
    quota: int | None
    sent: int
    window: str
    in_window: bool
    next_send: datetime | None
    waiting: str | None
    blocked: bool
    needs_person: bool
    paused: bool
    pending: int
    finishes_on: date | None
    folders: dict[str, Path]
    target: str = DEFAULT
    address: str = ""  # Without its keys.
    channel: str = ""
    failed: int = 0  # The failed deliveries that still need a person.
    pace: PaceValues | None = None

    @property
    def unit(self) -> str:
        return "event" if self.channel else "file"

    @property
    def remaining(self) -> int | None:
        return None if self.quota is None else max(0, self.quota - self.sent)

    def as_json(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "channel": self.channel or None,
            "day": self.day,
            "quota": self.quota,
            "sent": self.sent,
            "remaining": self.remaining,
            "window": self.window,
            "inWindow": self.in_window,
            "nextSend": self.next_send,
            "waiting": self.waiting,
            "blocked": self.blocked,
            "needsPerson": self.needs_person,
            "paused": self.paused,
            "pending": self.pending,
            "failed": self.failed,
            "finishesOn": self.finishes_on and self.finishes_on.isoformat(),
            "folders": {name: str(path) for name, path in self.folders.items()},
        }


def delivery_status(now: datetime, target: str = DEFAULT) -> DeliveryStatus:
    """Raises Refused if there is no such target."""
    state = workers.gate_as_they_see(target)
    pace, backlog = state.target.pace, outbox.load(state.target)
    problem = backlog.problem or state.folder_problem
    used, pending = gate.usage(state, now), backlog.count()
    wait = gate.wait(state, backlog, now)
    blockage = state.blockage if pending else ""
    reasons = (problem, blockage, wait.reason if wait else "")
    opens, closes = pace.window(used.day)
    days = list(islice(pacing.project(pace, used, now, pending), FURTHEST_PROJECTION_DAYS))
    return DeliveryStatus(
        day=used.ramp_day,
        quota=pace.quota(used.ramp_day),
        sent=used.sent,
        window=describe_window(pace),
        in_window=opens <= now < closes,
        next_send=wait.until if wait else now,
        waiting=" ".join(filter(None, reasons)) or None,
        blocked=bool(blockage or problem),
        needs_person=bool(problem or (blockage and state.needs_person)),
        paused=state.paused,
        pending=pending,
        finishes_on=days[-1].day if pending and len(days) < FURTHEST_PROJECTION_DAYS else None,
        folders=folder_paths(state.target),
        target=target,
        address=state.target.shown_address,
        channel=state.target.channel,
        failed=_unresolved_failures(state.target),
        pace=state.target.pace_values,
    )


def every_status(now: datetime) -> list[DeliveryStatus]:
    """That of `default` comes first."""
    statuses = []
    for target in Target.objects.every():
        with suppress(Refused):  # It has just been removed.
            statuses.append(delivery_status(now, target.name))
    return statuses


def ramp(now: datetime, *, past: int = 14, ahead: int = 14, target: str = DEFAULT) -> list[RampDay]:
    """The last days on which something was sent, today, and the days that what is pending will take."""
    state = workers.gate_as_they_see(target)
    used = gate.usage(state, now)
    before = Day.objects.filter(target=target, date__lt=used.day, sent__gt=0).order_by("-date")[:past]
    coming = pacing.project(state.target.pace, used, now, outbox.load(state.target).count())
    return [
        *(RampDay(day.date, day.quota, day.sent) for day in list(before)[::-1]),
        *islice(coming, ahead + 1),
    ]


def outlook(now: datetime, target: Target, days: int) -> list[RampDay]:
    """Today and the coming days, at a pace that need not be saved yet.

    Past the end of the backlog, each day has the quota that it would get if every day sent something.
    """
    state = gate.peek(target.name)
    state.target = target
    used, pace = gate.usage(state, now), target.pace
    coming = list(islice(pacing.project(pace, used, now, outbox.load(target).count()), days))
    ramp_day = used.ramp_day + (used.counts or bool(coming[0].projected)) + len(coming) - 1
    for later in range(days - len(coming)):
        coming.append(RampDay(coming[-1].day + pacing.DAY, pace.quota(ramp_day + later), 0))
    return coming


def counts(target: str = DEFAULT) -> dict[str, int]:
    """How many records there are of each status."""
    found = dict(Delivery.objects.of(target).values_list("status").annotate(records=Count("*")))
    return {status: found.get(status, 0) for status in Status.values}


def describe_window(pace: Pace | None = None) -> str:
    pace = pace or gate.pace()
    unramped = f"at most {pace.max_per_minute:g} a minute (warm-up is off)"
    if not pace.has_window:
        return f"any time, {unramped}"
    next_day = " the next day" if pace.end_hour < pace.start_hour else ""
    hours = f"{pace.start_hour:02}:00 until {pace.end_hour:02}:00{next_day} ({pace.zone.key})"
    return hours if pace.quotas else f"{hours}, {unramped}"


def folder_paths(target: Target = DEFAULT_TARGET) -> dict[str, Path]:
    return {} if target.channel else target.folders._asdict()


def _unresolved_failures(target: Target) -> int:
    """A failed file needs nobody once it has left the failed folder."""
    failed = Delivery.objects.of(target.name).filter(status=Status.FAILED)
    if target.channel:
        return failed.count()
    if names := set(failed.filter(stored_as__gt="").values_list("stored_as", flat=True)):
        with suppress(OSError):
            names.intersection_update(folders.names_in(target.folders.failed))
    return len(names)
