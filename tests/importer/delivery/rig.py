"""Drives the delivery's real tasks against a real server, on a simulated clock."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from io import StringIO
from itertools import pairwise

from django.core.management import call_command

from importer.delivery import actors, status
from importer.delivery.models import DEFAULT, Target
from scheduler.models import Task
from scheduler.running import Run
from scheduler.store import queries
from scheduler.store.states import WAITING, State
from scheduler.worker import inline
from tests.feedserver import Reply

PATH = "/api/v2/website-profile"
START = datetime(2041, 3, 4, 9, tzinfo=UTC)
MOST_TASKS = 500
OK = Reply('{"success":true}', 201)


@dataclass
class Arrival:
    name: str | None
    at: datetime


def drop(*names, content=None, target=DEFAULT):
    """Each file holds its own name, so that the server can tell which it was sent."""
    pending = Target(name=target).folders.pending
    for name in names:
        text = json.dumps({"name": name}) if content is None else content
        (pending / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(names)


def numbered(count):
    return [f"{number:04}.json" for number in range(count)]


def folder(name, target=DEFAULT):
    return sorted(path.name for path in getattr(Target(name=target).folders, name).iterdir())


def command(*arguments, group="delivery"):
    out = StringIO()
    call_command(group, *map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def targets(*arguments):
    return command(*arguments, group="targets")


class Rig:
    def __init__(self, api):
        self.api = api
        self.now = START
        self.arrivals = []
        self.answer(OK)

    def answer(self, *replies):
        """Each in turn, and the last from then on. A function is given the file's name."""
        script = list(replies)

        def reply(request):
            name = json.loads(request.body).get("name")
            self.arrivals.append(Arrival(name, self.now))
            chosen = script.pop(0) if len(script) > 1 else script[0]
            return chosen(name) if callable(chosen) else chosen

        self.api.serve(PATH, reply)

    def skip_to(self, moment):
        self.now = max(self.now, moment)

    def work(self, **duration):
        """Scan once, then run the tasks that follow: for the duration, or until there are none."""
        end = self.now + timedelta(**duration or {"days": 30})
        self.execute(actors.process_pending_files.send().message_id)
        waiting = Task.objects.filter(state__in=WAITING, run_at__lte=end).order_by("run_at")
        for _ in range(MOST_TASKS):
            if not (task := waiting.values_list("pk", "run_at").first()):
                break
            self.skip_to(task[1])
            self.execute(task[0])
        else:
            raise AssertionError("The tasks never end.")
        if duration:
            self.skip_to(end)

    def execute(self, task_id):
        run = Run(*queries.claim([task_id], "test", even_if_held=True))
        inline.execute(run)
        assert run.ending.state == State.SUCCEEDED, run.ending.traceback

    def status(self, target=DEFAULT):
        return status.delivery_status(self.now, target)

    @property
    def names(self):
        return [arrival.name for arrival in self.arrivals]

    @property
    def gaps(self):
        return [(later.at - earlier.at).total_seconds() for earlier, later in pairwise(self.arrivals)]

    @property
    def per_day(self):
        return list(Counter(arrival.at.date() for arrival in self.arrivals).values())
