"""Many schedulers at once."""

import time
from datetime import timedelta
from itertools import pairwise

from scheduler.models import Schedule, Task
from scheduler.store.states import State
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig

INTERVAL = timedelta(seconds=1)


def schedulers_compete(rig: Rig) -> Report:
    """Schedulers and `tick` commands start together, and one scheduler is killed."""
    rig.workers(rig.scaled(quick=1, full=2))
    Schedule.objects.create(name="often", actor=actors.work.actor_name, interval=INTERVAL)
    count = rig.scaled(quick=2, full=3)
    schedulers = [rig.jobmill.start("runscheduler") for _ in range(count)]
    assert not any(tick.wait() for tick in [rig.jobmill.start("tick") for _ in range(count)])
    schedulers.pop().kill_all()

    done = Task.objects.filter(schedule="often", state=State.SUCCEEDED).order_by("run_at")
    rig.until(lambda: done.count() >= rig.scaled(quick=2, full=70))  # A full run spans a change of minute.
    slots = list(done.all())
    rig.expected |= {str(task.pk): State.SUCCEEDED for task in slots}
    gaps = {later.run_at - earlier.run_at for earlier, later in pairwise(slots)}
    # On a busy machine the first tick of a quick run can be so late that slots count as missed.
    assert gaps == {INTERVAL} if rig.full else min(gaps) >= INTERVAL, "a slot has no task, or two"
    minutes = [task.run_at for task in Task.objects.filter(actor="tick")]
    assert len(minutes) <= (time.time() - min(minutes).timestamp()) // 60 + 2, "a minute has two ticks"
    assert all(scheduler.poll() is None for scheduler in schedulers)
    latest = max(
        (task.started_at or task.run_at) - task.run_at for task in slots[-rig.scaled(quick=1, full=60) :]
    )
    return rig.report(latest.total_seconds(), "the latest start, after its slot")
