"""What every fault needs: workers to break, tasks to send, and a count of what became of them."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from dramatiq import Actor

from config.local.server import Server
from scheduler import control
from scheduler.models import Task, Worker
from scheduler.store.states import UNFINISHED, State
from tests.faults.scenarios import actors
from tests.harness import Jobmill, Process, eventually

T = TypeVar("T")

QUICK_SETTINGS = {"TASK_LEASE_SECONDS": "2", "TASK_SWEEP_SECONDS": "0.1", "TASK_DRAIN_SECONDS": "0.5"}


class Entry(NamedTuple):
    task: str
    pid: int
    at: float


@dataclass(frozen=True)
class Report:
    tasks: int
    lost: int
    run_twice: int
    seconds: float
    # What the seconds were counted to, and anything else that was measured.
    until: str


class Rig:
    """A full run has the default settings and real sizes. A quick one shortens both."""

    def __init__(self, jobmill: Jobmill, servers: Mapping[str, Server], *, full: bool) -> None:
        self.jobmill = jobmill
        self.redis, self.postgresql, self.mongodb = (
            servers["redis"],
            servers["postgresql"],
            servers["mongodb"],
        )
        self.full = full
        self.expected: dict[str, State] = {}
        self._entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self._ledger_read = 0
        jobmill.env |= {"JOBMILL_ACTOR_MODULES": actors.__name__} | ({} if full else QUICK_SETTINGS)
        (jobmill.folder / actors.LEDGER).touch()

    def scaled(self, *, quick: T, full: T) -> T:
        return full if self.full else quick

    def use_lease(self, *, quick: float) -> float:
        """For a fault in which no live worker may be taken for dead, however busy the machine is."""
        lease = self.scaled(quick=quick, full=settings.TASK_LEASE_SECONDS)
        self.jobmill.env["TASK_LEASE_SECONDS"] = str(lease)
        return lease

    def until(self, condition: Callable[[], T | None]) -> T:
        value: T = eventually(condition, self.scaled(quick=180, full=900))
        return value

    def workers(self, count: int) -> list[Process]:
        """Registered workers that nothing restarts."""
        started = [self.jobmill.worker() for _ in range(count)]
        registered = Worker.objects.filter(pid__in=[process.pid for process in started])
        self.until(lambda: registered.count() == count)
        return started

    def send(
        self, count: int, actor: Actor[..., Any], *args: Any, ends: State = State.SUCCEEDED
    ) -> list[str]:
        ids = [
            message.message_id for message in control.send_many(actor.message(*args) for _ in range(count))
        ]
        self.expected |= dict.fromkeys(ids, ends)
        return ids

    def open_gate(self) -> None:
        (self.jobmill.folder / actors.GATE).touch()

    def ledger(self, event: str) -> list[Entry]:
        """It is polled, so only the new lines are read. Otherwise a full run would starve its own workers."""
        with (self.jobmill.folder / actors.LEDGER).open("rb") as file:
            file.seek(self._ledger_read)
            for line in file.read().split(b"\n")[:-1]:
                kind, task, pid, at = line.decode().split()
                self._entries[kind].append(Entry(task, int(pid), float(at)))
                self._ledger_read += len(line) + 1
        return list(self._entries[event])

    def all_began(self, tasks: Iterable[str], since: float = 0) -> float:
        """Wait until each of the tasks has begun after that time. Returns the seconds that the last one took."""
        wanted = set(tasks)

        def first_starts() -> dict[str, float] | None:
            starts = {
                e.task: e.at for e in reversed(self.ledger("began")) if e.task in wanted and e.at > since
            }
            return starts if len(starts) == len(wanted) else None

        return max(self.until(first_starts).values()) - since

    def finish(self) -> float:
        """Wait for every task to end, and return the time. What does not end is counted as lost."""
        unfinished = Task.objects.filter(state__in=UNFINISHED, schedule="")
        with suppress(AssertionError):
            self.until(lambda: not unfinished.exists())
        return time.time()

    def report(self, seconds: float, until: str) -> Report:
        self.finish()
        rows = Task.objects.filter(pk__in=list(self.expected)).values_list("pk", "state")
        states = {str(pk): state for pk, state in rows}
        ended = {entry.task for entry in self.ledger("ended")}
        lost = sum(
            states.get(task) != state or (state == State.SUCCEEDED and task not in ended)
            for task, state in self.expected.items()
        )
        starts = Counter(entry.task for entry in self.ledger("began"))
        return Report(len(self.expected), lost, sum(runs > 1 for runs in starts.values()), seconds, until)
