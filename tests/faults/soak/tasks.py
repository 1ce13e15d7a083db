"""The soak's tasks, and what became of them."""

from collections import Counter
from datetime import timedelta

import dramatiq
from django.db.models import Sum

from scheduler import control
from scheduler.models import AttemptTotal, Task
from scheduler.store.states import UNFINISHED, Outcome, State
from tests.faults.scenarios import actors as faulty
from tests.faults.scenarios.rig import Rig
from tests.faults.soak.actors import NUMBER, TALLY, tally, tally_at_second_attempt

ACTORS = (tally.actor_name, tally_at_second_attempt.actor_name)
DOOMED = (faulty.poison.actor_name, faulty.stick.actor_name)
# A workflow is a group of three pipelines of three steps, and the group's callback.
WORKFLOW_TASKS = 10


class Tasks:
    def __init__(self, rig: Rig) -> None:
        self.file = rig.jobmill.folder / TALLY
        self.file.touch()
        self.sent = 0

    def send(self, count: int) -> None:
        """Of each thousand, ten are a workflow, ten are delayed, ten have a key and one fails once."""
        thousands = count // 1000 or count // 100
        end = self.sent + count
        for _ in range(thousands):
            self._send_workflow()
        control.send_many(map(tally.message, self._numbers(10 * thousands)), delay=timedelta(seconds=2))
        control.send_many(map(tally_at_second_attempt.message, self._numbers(thousands)))
        control.send_many(
            tally.message_with_options(args=(number,), idempotency_key=f"tally {number}")
            for number in self._numbers(10 * thousands)
        )
        control.send_many(map(tally.message, self._numbers(end - self.sent)))

    def runs(self) -> int:
        return int(self.file.stat().st_size // NUMBER.size)

    def unfinished(self) -> list[str]:
        waiting = Task.objects.filter(state__in=UNFINISHED, actor__in=(*ACTORS, *DOOMED))
        return ["tasks are unfinished"] if waiting.exists() else []

    def problems(self) -> list[str]:
        problems = [f"{lost:,} tasks never ran"] if (lost := self.sent - len(self._runs_by_task())) else []
        successes = AttemptTotal.objects.filter(actor__in=ACTORS, outcome=Outcome.SUCCEEDED)
        if (succeeded := successes.aggregate(all=Sum("attempts", default=0))["all"]) != self.sent:
            problems.append(f"{succeeded:,} successes are recorded for {self.sent:,} tasks")
        dead = Task.objects.filter(state=State.FAILED).exclude(actor__in=DOOMED)
        return problems + [f"{task} is a dead letter: {task.error[:200]}" for task in dead[:10]]

    def summary(self) -> str:
        runs = self._runs_by_task()
        twice = sum(times > 1 for times in runs.values())
        return f"{self.sent:,} tasks were sent and {len(runs):,} ran, {twice:,} of them more than once"

    def _runs_by_task(self) -> Counter[int]:
        return Counter(number for (number,) in NUMBER.iter_unpack(self.file.read_bytes()))

    def _numbers(self, count: int) -> range:
        self.sent += count
        return range(self.sent - count, self.sent)

    def _send_workflow(self) -> None:
        callback, *steps = (
            tally.message_with_options(args=(number,), pipe_ignore=True)
            for number in self._numbers(WORKFLOW_TASKS)
        )
        members = dramatiq.group(dramatiq.pipeline(steps[first::3]) for first in range(3))
        members.add_completion_callback(callback)
        members.run()
