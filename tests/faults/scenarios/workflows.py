"""Pipelines and groups, and tasks that are claimed ahead, under faults."""

import signal
import time
from collections import Counter

import dramatiq
from django.conf import settings

from scheduler.models import Attempt, OpenGroup, Task
from scheduler.store import counts
from scheduler.store.states import Outcome, State
from tests.faults.scenarios import actors
from tests.faults.scenarios.outages import crashed
from tests.faults.scenarios.rig import Report, Rig

PIPELINES_IN_A_GROUP = 3
STEPS = 3


def workflows_under_faults(rig: Rig) -> Report:
    """Groups of pipelines, each step with a callback, while workers are killed and both servers crash."""
    groups = [_send_group(rig) for _ in range(rig.scaled(quick=12, full=500))]
    total = len(rig.expected)
    supervisor = rig.jobmill.start(
        "rundramatiq", "--processes", "2", "--threads", rig.scaled(quick=2, full=8)
    )

    def kill_a_worker() -> None:
        rig.until(supervisor.children)[0].send_signal(signal.SIGKILL)

    faults = (kill_a_worker, rig.redis, rig.postgresql, kill_a_worker)
    for place, fault in enumerate(faults, start=1):
        rig.until(lambda place=place: len(rig.ledger("ended")) >= total * place // (len(faults) + 2))
        if callable(fault):
            fault()
        else:
            with crashed(fault):
                pass
    last_fault_at = time.time()
    report = rig.report(rig.finish() - last_fault_at, "every callback has run, after the last fault")

    steps = len(groups) * PIPELINES_IN_A_GROUP * STEPS
    made = Counter(Task.objects.values_list("actor", flat=True))
    assert made == {"step": steps, "hear": steps, "work": len(groups)}, "a step was lost or doubled"
    assert Attempt.objects.filter(outcome=Outcome.SUCCEEDED).count() == made.total(), "a task succeeded twice"
    assert {result for members in groups for result in members.get_results()} == {STEPS}
    assert not OpenGroup.objects.exists()
    for members in groups:
        callback = Task.objects.get(pk=members.completion_callbacks[0]["message_id"])
        last_steps = Task.objects.filter(workflow=callback.workflow, actor="step")
        assert not last_steps.filter(finished_at__gt=callback.started_at).exists(), "a callback came early"
    return report


def worker_killed_among_short_tasks(rig: Rig) -> Report:
    """It holds tasks that it has not started, and others whose endings it has not stored."""
    rig.send(rig.scaled(quick=1_500, full=50_000), actors.work)
    [victim] = rig.workers(1)
    rig.until(lambda: counts.task_counts()[State.SUCCEEDED] > 300)
    victim.kill_all()
    killed_at = time.time()
    rig.workers(1)
    report = rig.report(rig.finish() - killed_at, "every task has ended")
    assert report.run_twice <= settings.WORKER_THREADS + settings.TASK_CLAIM_AHEAD, "too many ran twice"
    assert not Task.objects.exclude(attempts=1).exists(), "a crash used an attempt"
    return report


def _send_group(rig: Rig) -> dramatiq.group:
    def pipeline() -> dramatiq.pipeline:
        return dramatiq.pipeline(actors.step.message() for _ in range(STEPS))

    members = dramatiq.group(pipeline() for _ in range(PIPELINES_IN_A_GROUP))
    members.add_completion_callback(callback := actors.work.message())
    for message in (callback, *(step for child in members.children for step in child.messages)):
        rig.expected[message.message_id] = State.SUCCEEDED
    return members.run()
