"""Keeps one sending task scheduled for the moment when the next request may leave."""

from datetime import datetime, timedelta

import dramatiq

from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Gate
from importer.delivery.pace import gate
from scheduler.models import Task
from scheduler.store.states import WAITING

SENDER = "send_next_file"
QUEUE = "delivery"
# The sweep finds a delayed task up to a second late, which would hold any pace to one request a second.
# So a request that is due sooner passes the gate at once, and its task sits out the rest.
LONGEST_NAP = timedelta(seconds=0.9)


def plan(state: Gate, backlog: Backlog | None = None) -> datetime | None:
    """Call with the gate locked, after anything that may have changed when the next request can leave."""
    backlog, now = backlog or Backlog.load(), gate.clock()
    due = next_due(state, backlog, now)
    set_for(due, now)
    return due


def next_due(state: Gate, backlog: Backlog, now: datetime) -> datetime | None:
    state.ready_since = (state.ready_since or now) if backlog.names else None
    wait = gate.wait(state, backlog, now)
    return wait.until if wait else now


def set_for(moment: datetime | None, now: datetime) -> None:
    """A task that comes too early only sets the alarm again, so an earlier one is enough."""
    if moment is None:
        return
    run_at = now if moment - now <= LONGEST_NAP else moment
    if not Task.objects.filter(actor=SENDER, state__in=WAITING, run_at__lte=moment).exists():
        # By name, since the actors import this module.
        message = dramatiq.Message[None](QUEUE, SENDER, (), {}, {"run_at": run_at})
        dramatiq.get_broker().enqueue(message)
