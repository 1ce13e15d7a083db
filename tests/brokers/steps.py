"""What the tests of every broker do and check."""

from contextlib import suppress
from secrets import token_hex

from django.db.models import Count

from scheduler.broker import waking
from scheduler.models import Task
from scheduler.store.states import State
from tests.actors import echo
from tests.harness import eventually


def send(count):
    """Every fifth is delayed, so that it also needs the leader's wake-up."""
    return [
        echo.send_with_options(args=(number,), delay=20 if number % 5 == 4 else None).message_id
        for number in range(count)
    ]


def each_ran_once(ids):
    tasks = Task.objects.filter(pk__in=ids)
    eventually(lambda: tasks.filter(state=State.SUCCEEDED).count() == len(ids), seconds=90)
    assert set(tasks.annotate(runs=Count("history")).values_list("runs", flat=True)) == {1}


def carries_wake_ups(queue=None):
    """Straight through the waker, since polling would hide a broker that carries nothing."""
    queue = queue or f"queue-{token_hex(4)}"

    def arrives():
        with suppress(Exception):
            waking.waker().wake(queue)
            return waking.waker().wait(queue, 0.3)

    return eventually(arrives)
