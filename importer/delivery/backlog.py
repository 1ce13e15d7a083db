"""The pending files, and which of them is next."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Self

from django.db.models import Exists, OuterRef

from importer.delivery import folders
from importer.delivery.models import Delivery, Status
from scheduler.models import Task
from scheduler.states import State


@dataclass(frozen=True)
class Backlog:
    names: list[str]
    claimed: set[str]
    in_flight: set[str]
    # When each may go again. One whose worker died is here too, since its run's token is gone.
    retries: dict[str, datetime]

    @classmethod
    def load(cls) -> Self:
        is_live = Exists(Task.objects.filter(state=State.PROCESSING, token=OuterRef("token")))
        unfiled = Delivery.objects.unfiled().annotate(is_live=is_live).order_by("retry_at", "filename")
        claimed, in_flight, retries = set(), set(), {}
        for name, status, retry_at, live in unfiled.values_list("filename", "status", "retry_at", "is_live"):
            claimed.add(name)
            if live:
                in_flight.add(name)
            elif status == Status.PROCESSING and retry_at:
                retries[name] = retry_at
        return cls(folders.pending_names(), claimed, in_flight, retries)

    def untried(self) -> Iterator[str]:
        return (name for name in self.names if name not in self.claimed)

    def ready_at(self, now: datetime, *, probing: bool) -> datetime | None:
        if any(self.untried()) or (probing and self.retries):
            return now
        return min(self.retries.values(), default=None)

    def in_turn(self, now: datetime, *, probing: bool, stumbled: bool) -> Iterator[str]:
        """Retries go first, except after a failure: only another file can show whose fault that was."""
        due = (name for name, retry_at in self.retries.items() if probing or retry_at <= now)
        return chain(self.untried(), due) if stumbled else chain(due, self.untried())
