"""What a worker does, one step at a time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.models.functions import Now
from django.test import override_settings

from scheduler import running
from scheduler.broker import waking
from scheduler.models import Task
from scheduler.running import Run
from scheduler.store import queries
from scheduler.store.states import State
from scheduler.worker import sweep
from tests.harness import eventually


def task_of(message):
    return Task.objects.get(pk=message.message_id)


def in_state(message, state):
    return eventually(Task.objects.filter(pk=message.message_id, state=state).first)


def claim(message, worker="test"):
    """Claim the task even if it is not due."""
    return Run(*queries.claim([message.message_id], worker, even_if_held=True))


def end(run, result=None, error=None):
    run.begin()
    run.end(result, error)
    running.record([run])


@contextmanager
def inside(run):
    """The block is the actor's body."""
    run.begin()
    try:
        yield
    finally:
        run.end(None, None)


def expire_leases(**filters):
    Task.objects.filter(state=State.PROCESSING, **filters).update(lease_until=Now() - timedelta(seconds=1))


def rescue():
    """With leases so short that the server, which has just started, has been up for one."""
    with override_settings(TASK_LEASE_SECONDS=0.5):
        return sweep.rescue()


def crash(message):
    run = claim(message)
    expire_leases(pk=message.message_id)
    assert rescue() == 1
    return run


def is_woken(queue="default"):
    """Whether a wake-up waits for the queue. It is used up."""
    return waking.waker().wait(queue, 0)


def in_threads(*functions):
    """Call them at once, each on a connection of its own."""

    def call(function):
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(call, functions))
