import threading
from contextlib import ExitStack

import pytest
from django.db import connection, transaction
from django.utils import timezone

from scheduler.errors import Defer
from scheduler.locks import limited
from scheduler.models import Place
from scheduler.store.states import State
from tests.actors import echo
from tests.harness import eventually, work_off
from tests.scheduler.steps import claim, in_threads, inside, task_of

pytestmark = pytest.mark.usefixtures("transactional_db", "redis")


def wait_for(name, limit=1):
    """The seconds by which a task would be put back, or 0 if it gets a place."""
    try:
        with limited(name, limit):
            return 0
    except Defer as deferral:
        return deferral.seconds


def test_places_are_limited_by_name_and_freed_by_any_exit():
    with ExitStack() as holders:
        holders.enter_context(limited("a.example", 2))
        with pytest.raises(KeyError), limited("a.example", 2):  # noqa: PT012
            assert wait_for("a.example", 2)
            assert not wait_for("b.example", 2)
            raise KeyError
        assert not wait_for("a.example", 2)


def test_a_task_that_must_wait_is_put_back_without_using_an_attempt(declare):
    @declare(max_retries=0)
    def polite():
        with limited("a.example", 1):
            pass

    message = polite.send()
    with limited("a.example", 1):
        work_off(ignore_delays=True, limit=5)
    task = task_of(message)
    assert (task.state, task.attempts, task.progress_text) == (State.SCHEDULED, 0, "Waiting for a.example")

    work_off(ignore_delays=True)
    assert task_of(message).state == State.SUCCEEDED


def test_a_place_expires_unless_its_holder_lives_to_renew_it(settings):
    settings.TASK_LEASE_SECONDS = 1.5
    with limited("a.example", 1):
        first_expiry = Place.objects.get().expires_at
        assert (first_expiry - timezone.now()).total_seconds() <= 1.5
        eventually(lambda: Place.objects.get().expires_at > first_expiry)

    Place.objects.create(name="a.example", is_held=True, expires_at=timezone.now())
    assert not wait_for("a.example")
    assert not Place.objects.exists()


def test_of_those_who_ask_at_once_exactly_the_limit_get_in():
    asked = threading.Barrier(8, timeout=30)

    def gets_in():
        asked.wait()
        try:
            with limited("a.example", 3):
                return asked.wait() >= 0
        except Defer:
            return asked.wait() < 0

    assert sum(in_threads(*[gets_in] * 8)) == 3


def test_a_place_is_seen_by_others_and_freed_whatever_becomes_of_the_callers_transaction():
    with transaction.atomic():
        with limited("a.example", 1):
            assert in_threads(lambda: wait_for("a.example")) != [0]
        transaction.set_rollback(True)
    assert not wait_for("a.example")


def test_a_crowd_spreads_its_returns_out():
    with limited("a.example", 1):
        waits = [wait_for("a.example") for _ in range(300)]
    assert waits[0] <= 2
    assert max(waits) > 3


def test_without_postgresql_a_workers_task_waits_and_uses_no_attempt(monkeypatch):
    with inside(claim(echo.send())), monkeypatch.context() as patch:
        connection.close()
        patch.setitem(connection.settings_dict, "HOST", "/nonexistent")
        assert wait_for("a.example")
