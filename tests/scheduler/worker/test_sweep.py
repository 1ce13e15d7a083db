from datetime import timedelta

import pytest
from django.db.models.functions import Now
from dramatiq.brokers.redis import RedisBroker

from scheduler import control
from scheduler.broker.stock_messages import StockMessageWatch
from scheduler.models import Task
from scheduler.store.states import State
from scheduler.worker import sweep
from tests.actors import echo
from tests.scheduler.steps import is_woken, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


def test_only_tasks_that_are_due_are_promoted():
    due, later = (echo.send_with_options(delay=60_000) for _ in range(2))
    Task.objects.filter(pk=due.message_id).update(run_at=Now() - timedelta(days=1))
    sweep.promote()
    assert (task_of(due).state, task_of(later).state) == (State.ENQUEUED, State.SCHEDULED)


def test_a_lost_wake_up_is_repeated_and_wake_ups_do_not_pile_up():
    control.send_many(echo.message() for _ in range(30))
    for _ in range(2):
        sweep.replenish()
        sweep.replenish()
        assert (is_woken(), is_woken()) == (True, False)


def test_a_paused_queue_is_not_woken():
    echo.send()
    control.pause_queue("default")
    sweep.replenish()
    assert not is_woken()


def test_a_stock_producers_message_is_reported_once_and_left_in_place(redis, caplog):
    stock = RedisBroker(client=redis, middleware=[])
    stock.enqueue(echo.message())
    stock.enqueue(echo.message(), delay=5_000)
    redis.rpush("dramatiq:default", "no such message")

    watch = StockMessageWatch()
    watch.report_new()
    watch.report_new()

    assert [record.levelname for record in caplog.records] == ["ERROR"] * 3
    assert caplog.text.count("A message for echo") == 2
    assert redis.llen("dramatiq:default") == 2
