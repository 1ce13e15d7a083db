"""Runs a task in the calling thread, under the same claim, lease and middleware as in a worker."""

import inspect
import time
from typing import Any

import dramatiq
from django.db import transaction
from dramatiq.middleware import SkipMessage, TimeLimitExceeded

from scheduler.errors import AlreadyRunning
from scheduler.models import Task
from scheduler.process.event_loop import start_event_loop
from scheduler.run import Run, record, refresh_connection
from scheduler.store import outcomes, queries
from scheduler.worker import sweep
from scheduler.worker.leadership import process_name, renewal_seconds
from scheduler.worker.loop import Loop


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

    run.is_inline = True
    keeper = Loop("The lease", keep_lease, first_wait=renewal_seconds())
    keeper.start()
    try:
        _process(run)
    finally:
        keeper.stop()
        refresh_connection()
        run.settle(outcomes.INTERRUPTED)  # This changes nothing if the run has its ending.
        record([run])


def _process(run: Run) -> None:
    """The steps of a Dramatiq worker thread."""
    broker = dramatiq.get_broker()
    try:
        broker.emit_before("process_message", run)
        actor = broker.get_actor(run.actor_name)
        if inspect.iscoroutinefunction(inspect.unwrap(actor.fn)):
            start_event_loop()
        result = None if run.failed else actor(*run.args, **run.kwargs)
        broker.emit_after("process_message", run, result=result)
    except SkipMessage as skip:
        run.stuff_exception(skip)
        broker.emit_after("skip_message", run)
    except BaseException as error:
        run.stuff_exception(error)
        broker.emit_after("process_message", run, exception=error)
        if isinstance(error, KeyboardInterrupt):
            raise
    answer = "nack" if run.failed else "ack"
    broker.emit_before(answer, run)
    broker.emit_after(answer, run)
    run.clear_exception()
