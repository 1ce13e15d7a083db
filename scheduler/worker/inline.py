"""Runs a task in the calling thread, under the same claim and lease as in a worker."""

import time
from typing import Any

import dramatiq
from django.db import transaction
from dramatiq.middleware import TimeLimitExceeded

from scheduler import running
from scheduler.errors import AlreadyRunning
from scheduler.models import Task
from scheduler.running import Run
from scheduler.store import queries
from scheduler.worker import sweep
from scheduler.worker.leadership import process_name
from scheduler.worker.loop import Loop
from scheduler.worker.process import renewal_seconds


def run_here(message: dramatiq.Message[Any]) -> Task:
    """Send the message and run its task once, with no retry. Returns the task as that run left it.

    If a waiting task holds the message's no-overlap key, that one is run. If it runs, AlreadyRunning.
    """
    with transaction.atomic():  # No worker sees the task before it is claimed.
        task_id = dramatiq.get_broker().enqueue(message, delay=60_000).message_id
        sweep.rescue(only=task_id)  # With no worker about, nobody else would clear up after a killed command.
        claims = queries.claim([task_id], process_name(), even_if_held=True)
    if not claims:
        raise AlreadyRunning(task_id)
    run = Run(claims[0])
    run.rules |= {"max_retries": 0, "retry_when": None}
    execute(run)
    return Task.objects.get(pk=task_id)


def execute(run: Run) -> None:
    def keep_lease() -> float:
        if time.monotonic() > run.deadline:
            run.interrupt(TimeLimitExceeded)
        queries.renew([run.as_row()])
        return renewal_seconds()

    keeper = Loop("The lease", keep_lease, first_wait=renewal_seconds())
    keeper.start()
    try:
        run.begin()
        run.end(dramatiq.get_broker().get_actor(run.actor_name)(*run.args, **run.kwargs), None)
    except BaseException as error:
        run.end(None, error)
        if isinstance(error, KeyboardInterrupt):
            raise
    finally:
        keeper.stop()
        running.refresh_connection()
        running.record([run])
