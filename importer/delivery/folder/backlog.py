"""A target's pending files, and which of them is next."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, islice
from typing import Self

from importer.delivery.folder import folders, intake, payloads
from importer.delivery.models import DEFAULT_TARGET, Delivery, Status, Target


@dataclass
class Backlog:
    """The `Outbox` of a target that takes files."""

    names: list[str] = field(default_factory=list)
    # The names that have a record which is under way, or which awaits the move of its file.
    claimed: set[str] = field(default_factory=set)
    in_flight: set[str] = field(default_factory=set)
    # When each file may be tried again. A file whose worker died is here too.
    retries: dict[str, datetime] = field(default_factory=dict)
    problem: str = ""
    target: Target = DEFAULT_TARGET

    @classmethod
    def load(cls, target: Target = DEFAULT_TARGET) -> Self:
        try:
            backlog = cls(folders.pending_names(target), target=target)
        except OSError as error:
            return cls(problem=f"{target.folders.pending} cannot be read: {error.strerror}.", target=target)
        # A reopened record is left out, so that its file takes its turn by name.
        unfiled = Delivery.objects.of(target.name).unfiled().exclude(status=Status.PROCESSING, retry_at=None)
        rows = unfiled.with_liveness().order_by("retry_at", "filename")
        for name, retry_at, is_live in rows.values_list("filename", "retry_at", "is_live"):
            backlog.claimed.add(name)
            if is_live:
                backlog.in_flight.add(name)
            elif retry_at:
                backlog.retries[name] = retry_at
        return backlog

    def count(self) -> int:
        return len(self.names)

    def is_empty(self) -> bool:
        return not self.names

    def take(self, name: str) -> None:
        self.claimed.add(name)
        self.in_flight.add(name)
        self.retries.pop(name, None)

    def untried(self, without: Container[str] = ()) -> Iterator[str]:
        """In name order, leaving out the files that are still being copied."""
        pending = self.target.folders.pending
        for name in self.names:
            is_free = name not in self.claimed and name not in without and name == folders.text_name(name)
            if is_free and payloads.is_complete(pending / name):
                yield name

    def ready_at(self, now: datetime, *, probing: bool) -> datetime | None:
        if any(self.untried()) or (probing and self.retries):
            return now
        return min(self.retries.values(), default=None)

    def urgent_at(self, now: datetime, *, probing: bool) -> datetime | None:
        return None

    def in_turn(self, now: datetime, *, probing: bool, stumbled: bool) -> Iterator[str]:
        """Retries go first, unless `stumbled` says that the last request failed.

        After a failure, only another file can show whether the file or the API was at fault.
        """
        due = (name for name, retry_at in self.retries.items() if probing or retry_at <= now)
        return chain(self.untried(), due) if stumbled else chain(due, self.untried())

    def next_delivery(
        self, now: datetime, *, probing: bool, after_failure: bool, urgent_only: bool
    ) -> Delivery | None:
        names = self.in_turn(now, probing=probing, stumbled=after_failure)
        return next(filter(None, (intake.admit(name, now, target=self.target) for name in names)), None)

    def first(self, most: int) -> list[tuple[str, str, bool]]:
        present = set(self.names)
        in_order = dict.fromkeys(chain(sorted(self.in_flight), self.retries, self.names))
        names = (name for name in in_order if name in present)
        return [(folders.text_name(name), "", False) for name in islice(names, most)]

    def why_idle(self) -> str:
        if self.in_flight:
            return "Waiting for the API's answer."
        if any(name not in self.claimed for name in self.names):
            return "Waiting for files that may still be being copied."
        return "No files are waiting to be sent." if self.names or self.problem else "No files are pending."
