"""Tasks that want the same threads, or the same host."""

import time

from django.utils import timezone

from scheduler.actors import send_tick
from scheduler.models import Task
from scheduler.store.states import State
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig


def bulk_fills_every_thread(rig: Rig) -> Report:
    rig.workers(1)
    rig.all_began(rig.send(20, actors.hold)[:8])
    sent_at = time.time()
    tick = send_tick(timezone.now())
    rig.all_began(rig.send(5, actors.deliver))
    rig.until(Task.objects.filter(pk=tick.message_id, state=State.SUCCEEDED).exists)
    seconds = time.time() - sent_at
    assert Task.objects.filter(actor="hold", state=State.ENQUEUED).count() == 12
    rig.open_gate()
    return rig.report(seconds, "a tick and five deliveries have run")


def lock_holder_killed(rig: Rig) -> Report:
    """Its places at a host must come free, and until then nobody else may have one."""
    [holder] = rig.workers(1)
    rig.all_began(rig.send(actors.PLACES, actors.fetch))
    rig.workers(1)
    waiting = rig.send(rig.scaled(quick=10, full=200), actors.fetch)
    rig.until(lambda: not Task.objects.filter(pk__in=waiting, started_at=None).exists())
    assert len(rig.ledger("began")) == actors.PLACES, "more tasks had a place than the limit allows"
    holder.kill_all()
    killed_at = time.time()
    seconds = rig.until(lambda: rig.ledger("began")[actors.PLACES :])[0].at - killed_at
    rig.open_gate()
    report = rig.report(seconds, "another task has its place")
    assert not Task.objects.exclude(attempts=1).exists(), "waiting used an attempt"
    return report
