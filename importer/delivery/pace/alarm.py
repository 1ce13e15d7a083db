"""Keeps one sending task scheduled for each target, at the moment when its next request may leave."""

from datetime import datetime, timedelta
from uuid import uuid4

import dramatiq

from importer.delivery import outbox
from importer.delivery.models import DEFAULT, Gate
from importer.delivery.outbox import Outbox
from importer.delivery.pace import gate, threads
from scheduler.models import Task
from scheduler.store.states import WAITING

SENDER = "send_next_file"
QUEUE = threads.QUEUE
# The sweep finds a delayed task up to a second late, which would hold any pace to one request a second.
# So a request that is due sooner than this passes the gate at once, and its task sleeps for the rest.
LONGEST_NAP = timedelta(seconds=0.9)


def plan(state: Gate, backlog: Outbox | None = None) -> datetime | None:
    """Call with the gate locked, after anything that may have changed when the next request can leave."""
    backlog, now = backlog or outbox.load(state.target), gate.clock()
    due = next_due(state, backlog, now)
    set_for(due, now, state.pk)
    return due


def next_due(state: Gate, backlog: Outbox, now: datetime) -> datetime | None:
    state.ready_since = None if backlog.is_empty() else state.ready_since or now
    wait = gate.wait(state, backlog, now)
    return wait.until if wait else now


def set_for(moment: datetime | None, now: datetime, target: str = DEFAULT) -> None:
    """A task that comes too early only sets the alarm again, so an earlier one is enough."""
    if moment is None:
        return
    # The key excludes no other task. Its start tells this target's tasks from the others'.
    prefix = f"send/{target}/"
    waiting = Task.objects.filter(actor=SENDER, state__in=WAITING, no_overlap_key__startswith=prefix)
    if not waiting.filter(run_at__lte=moment).exists():
        run_at = now if moment - now <= LONGEST_NAP else moment
        options = {"run_at": run_at, "no_overlap_key": prefix + uuid4().hex}
        # The actor is named and not imported, since its module imports this one.
        message = dramatiq.Message[None](QUEUE, SENDER, () if target == DEFAULT else (target,), {}, options)
        dramatiq.get_broker().enqueue(message)
