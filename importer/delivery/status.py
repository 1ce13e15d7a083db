"""Where the delivery stands, for the command, the API and the dashboard. Nothing here writes or locks."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Count

from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Day, Delivery, Status
from importer.delivery.pace import gate
from importer.delivery.pace.alarm import QUEUE
from scheduler.models import PausedQueue
from scheduler.periodic import pacing
from scheduler.periodic.pacing import RampDay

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

    @property
    def remaining(self) -> int | None:
        return None if self.quota is None else max(0, self.quota - self.sent)

    def as_json(self) -> dict[str, Any]:
        return {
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
            "finishesOn": self.finishes_on and self.finishes_on.isoformat(),
            "folders": {name: str(path) for name, path in self.folders.items()},
        }


def delivery_status(now: datetime) -> DeliveryStatus:
    state, pace = gate.peek(), gate.pace()
    state.paused |= PausedQueue.objects.filter(name=QUEUE).exists()
    backlog = Backlog.load()
    folder_problem = backlog.problem or state.folder_problem
    used, pending = gate.usage(state, now), len(backlog.names)
    wait = gate.wait(state, backlog, now)
    blockage = state.blockage if pending else ""
    reasons = (folder_problem, blockage, wait.reason if wait else "")
    opens, closes = pace.window(used.day)
    days = list(islice(pacing.project(pace, used, now, pending), FURTHEST_PROJECTION_DAYS))
    return DeliveryStatus(
        day=used.ramp_day,
        quota=pace.quota(used.ramp_day),
        sent=used.sent,
        window=describe_window(),
        in_window=opens <= now < closes,
        next_send=wait.until if wait else now,
        waiting=" ".join(filter(None, reasons)) or None,
        blocked=bool(blockage or folder_problem),
        needs_person=bool(folder_problem or (blockage and state.needs_person)),
        paused=state.paused,
        pending=pending,
        finishes_on=days[-1].day if pending and len(days) < FURTHEST_PROJECTION_DAYS else None,
        folders=folder_paths(),
    )


def ramp(now: datetime, *, past: int = 14, ahead: int = 14) -> list[RampDay]:
    """The last days on which something was sent, today, and the days that the pending files will take."""
    used = gate.usage(gate.peek(), now)
    before = Day.objects.filter(date__lt=used.day, sent__gt=0).order_by("-date")[:past]
    coming = pacing.project(gate.pace(), used, now, len(Backlog.load().names))
    return [
        *(RampDay(day.date, day.quota, day.sent) for day in list(before)[::-1]),
        *islice(coming, ahead + 1),
    ]


def counts() -> dict[str, int]:
    """How many records there are of each status."""
    found = dict(Delivery.objects.values_list("status").annotate(records=Count("*")))
    return {status: found.get(status, 0) for status in Status.values}


def describe_window() -> str:
    pace = gate.pace()
    if not pace.quotas:
        return f"any time, at most {pace.max_per_minute:g} a minute (warm-up is off)"
    next_day = " the next day" if pace.end_hour < pace.start_hour else ""
    return f"{pace.start_hour:02}:00 until {pace.end_hour:02}:00{next_day} ({pace.zone.key})"


def folder_paths() -> dict[str, Path]:
    return {
        "pending": settings.PENDING_DIR,
        "processed": settings.PROCESSED_DIR,
        "failed": settings.FAILED_DIR,
    }
