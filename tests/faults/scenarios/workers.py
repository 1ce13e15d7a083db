"""Faults of a worker process."""

import signal
import time

from scheduler.models import Attempt, Task, Worker
from scheduler.store import counts
from scheduler.store.states import Outcome, State
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig


def worker_killed(rig: Rig) -> Report:
    """The slowest case: it was the leader too."""
    [victim] = rig.workers(1)
    held = rig.send(8, actors.hold)
    rig.all_began(held)
    rig.workers(1)
    victim.kill_all()
    seconds = rig.all_began(held, since=time.time())
    rig.open_gate()
    report = rig.report(seconds, "its last task runs elsewhere")
    assert not Task.objects.exclude(attempts=1, crashes__gte=1).exists(), "a crash used an attempt"
    return report


def child_killed(rig: Rig) -> Report:
    """One of a supervisor's two processes dies."""
    supervisor = rig.jobmill.start("rundramatiq", "--processes", "2")
    rig.until(lambda: Worker.objects.count() == 2)
    rig.all_began(rig.send(8, actors.hold))
    pid = rig.ledger("began")[0].pid
    [victim] = (child for child in supervisor.children() if child.pid == pid)
    victim.kill()
    killed_at = time.time()
    seconds = rig.all_began(
        (entry.task for entry in rig.ledger("began") if entry.pid == pid), since=killed_at
    )
    rig.open_gate()
    return rig.report(seconds, "its last task runs elsewhere")


def worker_paused(rig: Rig) -> Report:
    """For two thirds of a lease, which is longer than a killed worker is waited for."""
    lease = rig.scaled(quick=6, full=15)
    rig.jobmill.env["TASK_LEASE_SECONDS"] = str(lease)
    rig.workers(1)
    rig.all_began(rig.send(8, actors.hold))
    [paused] = rig.workers(1)
    rig.all_began(rig.send(8, actors.hold))
    paused.send_signal(signal.SIGSTOP)
    time.sleep(lease * 2 / 3)
    paused.send_signal(signal.SIGCONT)
    rig.open_gate()
    report = rig.report(lease * 2 / 3, "it wakes, with all its tasks")
    assert not report.run_twice, "a live worker's task was rescued"
    return report


def leader_killed(rig: Rig) -> Report:
    workers = {process.pid: process for process in rig.workers(2)}
    leader = Worker.objects.get(name=rig.until(counts.leader_name))
    workers[leader.pid].kill_all()
    killed_at = time.time()
    rig.send(100, actors.work)
    rig.until(lambda: counts.leader_name() not in (None, leader.name))
    return rig.report(time.time() - killed_at, "another worker leads")


def task_kills_its_worker(rig: Rig) -> Report:
    """There is one worker process, so that the other tasks cannot get away from it."""
    rig.jobmill.start("rundramatiq", "--processes", "1")
    rig.all_began(rig.send(7, actors.hold))
    [culprit] = rig.send(1, actors.poison, ends=State.FAILED)
    rig.until(Task.objects.filter(pk=culprit, crashes__gte=2).exists)
    rig.open_gate()
    first_crash = next(entry.at for entry in rig.ledger("began") if entry.task == culprit)
    report = rig.report(rig.finish() - first_crash, "it is a dead letter, and the others have succeeded")
    assert Task.objects.get(pk=culprit).attempts == 0, "a crash was counted as an error"
    return report


def worker_frozen(rig: Rig, *, in_transaction: bool = False) -> Report:
    workers = {process.pid: process for process in rig.workers(2)}
    [task] = rig.send(1, actors.freeze, in_transaction)
    frozen = rig.until(lambda: rig.ledger("began"))[0]
    rig.until(Task.objects.filter(pk=task, state=State.SUCCEEDED).exists)
    seconds = time.time() - frozen.at

    woken = workers.pop(frozen.pid)
    woken.send_signal(signal.SIGCONT)
    rig.until(lambda: "its ending here is dropped" in woken.output())

    [other] = workers
    assert Task.objects.get(pk=task, state=State.SUCCEEDED).result == other, "the result was overwritten"
    written = Task.objects.filter(actor="work").values_list("idempotency_key", flat=True)
    assert list(written) == [f"written by {other}"], "the woken worker wrote"
    return rig.report(seconds, "its task has succeeded elsewhere")


def worker_frozen_in_a_transaction(rig: Rig) -> Report:
    return worker_frozen(rig, in_transaction=True)


def task_stuck(rig: Rig) -> Report:
    """It holds the only thread of the only worker."""
    rig.jobmill.start("rundramatiq", "--processes", "1", "--threads", "1")
    [task] = rig.send(1, actors.stick, ends=State.FAILED)
    stuck = rig.until(lambda: rig.ledger("began"))[0]
    seconds = rig.all_began(rig.send(20, actors.work), since=stuck.at)
    assert Task.objects.get(pk=task).error.startswith("TimeLimitExceeded")
    return rig.report(seconds, "the tasks behind it have run")


def worker_terminated(rig: Rig) -> Report:
    """Short tasks finish. Those that outlast the drain are put back."""
    leaving = rig.jobmill.start("rundramatiq", "--processes", "1")
    held = rig.send(4, actors.hold)
    rig.all_began(held)
    rig.all_began(rig.send(4, actors.work, rig.scaled(quick=0.2, full=5)))
    leaving.terminate()
    terminated_at = time.time()
    rig.workers(1)
    seconds = rig.all_began(held, since=terminated_at)
    rig.open_gate()
    report = rig.report(seconds, "the tasks that outlasted the drain run elsewhere")
    assert leaving.wait() == 0
    assert Attempt.objects.filter(task__in=held, outcome=Outcome.INTERRUPTED).count() == len(held)
    assert not Task.objects.exclude(attempts=1, crashes=0).exists(), "an interrupted task was charged"
    return report
