"""The soak: four equal laps, each of which works under every fault, comes to rest, and is then checked."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import TextIO

from django.test import override_settings

from config.local import servers, startup
from dashboard.api.actors import prune_idempotency_keys, prune_tombstones
from importer.feeds.actors import prune_import_logs
from importer.mirror.actors import check_mirror
from importer.publish.push.actors import refresh_push
from scheduler import control
from scheduler.actors import prune_tasks
from scheduler.models import Task
from scheduler.process.registry import URGENT_QUEUES
from scheduler.store.states import UNFINISHED
from tests.faults.scenarios import actors as faulty
from tests.faults.scenarios.mix import Mix
from tests.faults.scenarios.rig import Rig
from tests.faults.soak import actors, tables
from tests.faults.soak.boards import Boards
from tests.faults.soak.outlets import Files, Push, mirror_differences
from tests.faults.soak.tasks import Tasks
from tests.feedserver import FeedServer
from tests.harness import ROOT

LAPS = 4
# Each round sends its share of the tasks and files, and a new edition of each board.
ROUNDS = 14
TASKS_FOR_EACH_FILE = 1_000
JOBS_OF_A_BOARD = range(50, 1_000)


class OutOfTime(Exception):
    pass


def soak(rig: Rig, tasks: int, seconds: float, screen: TextIO, laps: int = LAPS) -> list[str]:
    """Returns what went wrong."""
    servers.start([rig.mongodb])
    mirror = {"MONGODB_URI": startup.home().mongodb_uri}
    rig.jobmill.env |= mirror
    with FeedServer() as server, override_settings(**mirror), tables.hastened_vacuum():
        return Soak(rig, server, tasks, seconds, screen).run(laps)


class Soak:
    def __init__(self, rig: Rig, server: FeedServer, total: int, seconds: float, screen: TextIO) -> None:
        self.rig, self.server, self.total, self.screen = rig, server, total, screen
        self.started_at = time.monotonic()
        self.deadline = self.started_at + seconds
        self.laps: list[tables.Footprint] = []
        folder = rig.jobmill.folder
        self.tasks, self.files, self.push = Tasks(rig), Files(server, folder), Push(server)
        jobs = min(max(total // 1_000, JOBS_OF_A_BOARD.start), JOBS_OF_A_BOARD.stop)
        self.boards = Boards(server, folder, jobs)
        rig.jobmill.env |= self.files.settings | {
            "JOBMILL_ACTOR_MODULES": f"{faulty.__name__} {actors.__name__} tests.faults.soak.retention",
            "PYTHONPATH": str(ROOT),
            "FEED_WINDOW_KEEP_DAYS": "0",
        }
        rig.jobmill.start("runscheduler")
        # These are the processes of `jobmill up`.
        self.urgent = Mix(rig, rig.jobmill.start("rundramatiq", "-p", 1, "-Q", *URGENT_QUEUES))
        self.bulk = Mix(rig, rig.jobmill.start("rundramatiq", "-p", 2, "-X", *URGENT_QUEUES))

    def run(self, laps: int) -> list[str]:
        problems: list[str] = []
        try:
            for lap in range(1, laps + 1):
                self._work(self.total * lap // laps - self.tasks.sent)
                self._settle()
                self._prune()
            problems += tables.growing(self.laps)
        except OutOfTime as error:
            problems.append(f"time ran out in lap {len(self.laps)}, while {error}")
        problems += self.tasks.problems()
        print(*tables.describe(self.laps), sep="\n", file=self.screen)
        for part in (self.tasks, self.boards, self.files, self.push):
            self._say(part.summary())
        if not problems:
            self._say("Nothing was lost, the mirror is equal, and no table kept growing")
        return problems

    def _work(self, tasks: int) -> None:
        self.laps.append(tables.Footprint())
        events: dict[str, Callable[[], object]] = {
            "a feed is added": self.boards.add_visitor,
            "a task kills its worker, and one gets stuck": self._send_doomed,
            **self.bulk.faults(),
            "the worker for deliveries is killed": self.urgent.kill,
            "MongoDB crashes": partial(self.bulk.crash, self.rig.mongodb),
            "the added feed is removed": self.boards.remove_visitor,
        }
        calendar = dict(enumerate(events.items(), start=ROUNDS - len(events)))
        for round_ in range(ROUNDS):
            share = tasks * (round_ + 1) // ROUNDS - tasks * round_ // ROUNDS
            self.tasks.send(share)
            self.files.drop(max(1, share // TASKS_FOR_EACH_FILE))
            self.boards.next_edition()
            # A round's tasks are still waiting when the event comes, so that it strikes busy workers.
            self._await_runs(self.tasks.sent - share)
            what, event = calendar.get(round_, ("no fault", lambda: None))
            self._say(f"lap {len(self.laps)}: {self.tasks.runs():>9,} runs; {what}")
            event()
            self._start_pruning()
            self.server.requests.clear()

    def _send_doomed(self) -> None:
        faulty.stick.send()
        if self.rig.full:  # On a loaded machine, short leases would blame its crashes on other tasks.
            faulty.poison.send()

    def _await_runs(self, count: int) -> None:
        self._wait(lambda: [] if self.tasks.runs() >= count else self.tasks.unfinished())

    def _settle(self) -> None:
        self._wait(self.tasks.unfinished)
        self.bulk.thaw(wait=True)
        # An import that was running when the last edition came out has read the one before.
        self._wait(self.boards.importing)
        self.boards.import_all()
        self._wait(lambda: self.boards.unfinished() or self.files.unfinished() or self.push.unfinished())

    def _prune(self) -> None:
        time.sleep(tables.RETENTION_SECONDS)
        self._await_tasks(self._start_pruning())
        self._await_tasks([check_mirror.send().message_id])
        self._wait(mirror_differences)
        self.laps[-1].note_rows()
        self._say(f"lap {len(self.laps)} is at rest: listings, files, the partner and the mirror are right")

    def _start_pruning(self) -> list[str]:
        """What the scheduler sends each minute, hour or day."""
        pruners = (prune_tasks, prune_import_logs, prune_tombstones, prune_idempotency_keys)
        messages = [*(actor.message() for actor in pruners), refresh_push.message("partner")]
        return [message.message_id for message in control.send_many(messages)]

    def _await_tasks(self, ids: list[str]) -> None:
        unfinished = Task.objects.filter(pk__in=ids, state__in=UNFINISHED)
        self._wait(lambda: [f"{task} is unfinished" for task in unfinished.all()])

    def _wait(self, obstacles: Callable[[], list[str]]) -> None:
        report_at = time.monotonic() + 30
        self.laps[-1].note_bytes()
        while found := obstacles():
            if time.monotonic() > self.deadline:
                raise OutOfTime("; ".join(found))
            if time.monotonic() > report_at:
                report_at += 30
                self._say(f"lap {len(self.laps)}: {self.tasks.runs():>9,} runs; waiting while {found[0]}")
            self.bulk.thaw(wait=False)
            time.sleep(0.5)

    def _say(self, text: str) -> None:
        elapsed = timedelta(seconds=round(time.monotonic() - self.started_at))
        print(f"{elapsed}  {text}.", file=self.screen, flush=True)
