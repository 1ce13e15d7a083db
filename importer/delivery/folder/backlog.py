"""The pending files, and which of them is next."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Self

from django.conf import settings

from importer.delivery.folder import folders, payloads
from importer.delivery.models import Delivery, Status


@dataclass
class Backlog:
    names: list[str] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)
    in_flight: set[str] = field(default_factory=set)
    # When each may go again. One whose worker died is here too, since its run's token is gone.
    retries: dict[str, datetime] = field(default_factory=dict)
    problem: str = ""

    @classmethod
    def load(cls) -> Self:
        try:
            backlog = cls(folders.pending_names())
        except OSError as error:
            return cls(problem=f"{settings.PENDING_DIR} cannot be read: {error.strerror}.")
        unfiled = Delivery.objects.unfiled().with_liveness().order_by("retry_at", "filename")
        for name, status, retry_at, live in unfiled.values_list("filename", "status", "retry_at", "is_live"):
            backlog.claimed.add(name)
            if live:
                backlog.in_flight.add(name)
            elif status == Status.PROCESSING and retry_at:
                backlog.retries[name] = retry_at
        return backlog

    def take(self, name: str) -> None:
        self.claimed.add(name)
        self.in_flight.add(name)
        self.retries.pop(name, None)

    def untried(self, without: Container[str] = ()) -> Iterator[str]:
        """In name order, leaving out those that are still being copied."""
        for name in self.names:
            is_free = name not in self.claimed and name not in without and name == folders.text_name(name)
            if is_free and payloads.is_complete(settings.PENDING_DIR / name):
                yield name

    def ready_at(self, now: datetime, *, probing: bool) -> datetime | None:
        if any(self.untried()) or (probing and self.retries):
            return now
        return min(self.retries.values(), default=None)

    def in_turn(self, now: datetime, *, probing: bool, stumbled: bool) -> Iterator[str]:
        """Retries go first, except after a failure: only another file can show whose fault that was."""
        due = (name for name, retry_at in self.retries.items() if probing or retry_at <= now)
        return chain(self.untried(), due) if stumbled else chain(due, self.untried())

    def why_idle(self) -> str:
        if self.in_flight:
            return "Waiting for the API's answer."
        if any(name not in self.claimed for name in self.names):
            return "Waiting for files that may still be being copied."
        return "No files are waiting to be sent." if self.names or self.problem else "No files are pending."
