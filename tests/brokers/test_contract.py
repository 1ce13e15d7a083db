"""What holds with every broker."""

import json
import random
import threading
from functools import cache
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import transaction

from scheduler.broker import waking
from scheduler.models import Task
from scheduler.worker import consumer
from tests.actors import echo
from tests.brokers.steps import carries_wake_ups, each_ran_once, send
from tests.harness import eventually


@pytest.fixture
def no_polling(monkeypatch):
    monkeypatch.setattr(consumer, "LONGEST_SILENCE_SECONDS", 3600)


@pytest.fixture
def quick_polling(monkeypatch):
    monkeypatch.setattr(consumer, "LONGEST_SILENCE_SECONDS", 0.2)


@pytest.fixture
def start(broker, start_worker):
    """Workers that stop before their broker does."""
    return start_worker


def test_a_wake_up_reaches_its_queue_and_no_other(broker):
    # These two differ only in what some brokers forbid in a name.
    woken, other = "reports.daily" + "x" * 80, "reports_daily" + "x" * 80
    waking.waker().wait(other, 0.01)
    assert carries_wake_ups(woken)
    assert not waking.waker().wait(other, 0.2)


def test_the_broker_alone_starts_tasks(no_polling, broker, start):
    start(), start()
    for _ in range(3):
        each_ran_once(send(10))
    with transaction.atomic():
        echo.send()
        transaction.set_rollback(True)
    assert Task.objects.count() == 30
    assert not waking.outage.is_ongoing


def test_nothing_is_lost_when_wake_ups_are_dropped_repeated_and_reordered(
    no_polling, broker, start, monkeypatch
):
    chance, held, lock = random.Random(1), [], threading.Lock()
    deliver = waking.waker().wake

    def unreliably(queue):
        with lock:
            held.extend([queue] * chance.choice([0, 0, 1, 3]))
            chance.shuffle(held)
            due = [held.pop() for _ in range(chance.randint(0, len(held)))]
        for each in due:
            deliver(each)

    monkeypatch.setattr(waking.waker(), "wake", unreliably)
    start(), start()
    for _ in range(4):
        each_ran_once(send(10))


def test_nothing_is_lost_when_every_wake_up_is_dropped_in_silence(quick_polling, broker, start, monkeypatch):
    monkeypatch.setattr(waking.waker(), "wake", lambda queue: None)
    start()
    for _ in range(2):
        each_ran_once(send(10))


def test_tasks_run_while_the_broker_is_away_and_it_is_used_again_afterwards(
    quick_polling, broker, start, caplog
):
    start()
    each_ran_once(send(5))

    broker.set_state("cut")
    each_ran_once(send(20))
    eventually(lambda: "is away" in caplog.text)
    assert not waking.is_up()

    broker.set_state("whole")
    assert carries_wake_ups()
    eventually(lambda: "is back" in caplog.text)
    each_ran_once(send(5))
    assert "s3cret" not in caplog.text


@pytest.mark.infrastructure  # It sits out the clients' time-outs.
def test_tasks_run_while_the_broker_is_frozen(quick_polling, broker, start, monkeypatch):
    monkeypatch.setattr(waking, "CHECK_SECONDS", 0.5)
    start()
    each_ran_once(send(5))
    broker.set_state("frozen")
    each_ran_once(send(10))
    assert not waking.is_up()
    broker.set_state("cut")


def test_changing_the_broker_loses_no_waiting_task(no_polling, broker, use, start):
    other = "postgres" if broker.kind == "redis" else ""
    for old, new in ((other, broker.url), (broker.url, other)):
        use(old)
        waiting = send(10)
        use(new)
        worker = start()
        each_ran_once(waiting + send(5))
        worker.stop()


def test_status_the_probes_and_the_metrics_name_it_without_its_password(
    broker, client, settings, monkeypatch
):
    settings.METRICS_TOKEN = "token"
    name, ask = waking.chosen().kind.name, waking.health
    for state, words in (("whole", "answering"), ("cut", "not answering")):
        broker.set_state(state)
        is_up = state == "whole"
        # It is asked once for all three, since some clients take seconds to give up.
        monkeypatch.setattr(waking, "health", cache(ask))
        call_command("status", stdout=(text := StringIO()))
        call_command("status", "--json", stdout=(encoded := StringIO()))
        metrics = client.get("/metrics", headers={"Authorization": "Bearer token"}).text
        ready = client.get("/readyz?verbose")

        [line] = [line for line in text.getvalue().splitlines() if line.startswith("Broker")]
        assert f"{name} at " in line or broker.kind == "sqs"
        assert line.endswith(f", {words}")
        status = json.loads(encoded.getvalue())
        assert [status["broker"][key] for key in ("kind", "name", "up")] == [broker.kind, name, is_up]
        assert any(concern["kind"].endswith("_down") for concern in status["attention"]) != is_up
        assert f'jobmill_broker_up{{broker="{broker.kind}"}} {float(is_up)}' in metrics
        assert ("jobmill_redis_up" in metrics) == (broker.kind == "redis")
        assert (ready.text, ready["Jobmill-Broker"]) == (f"ok\nbroker: {broker.kind}\n", broker.kind)
        assert "s3cret" not in text.getvalue() + encoded.getvalue() + metrics
