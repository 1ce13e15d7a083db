from django.db import OperationalError
from django.utils import timezone

from scheduler.management.commands.runscheduler import Ticker
from scheduler.models import Task
from scheduler.store import queries


def test_a_tick_is_sent_once_postgresql_is_back(transactional_db, redis, monkeypatch, caplog):
    def away_once(rows):
        monkeypatch.setattr(queries, "insert", insert)
        raise OperationalError("the database system is starting up")

    insert = queries.insert
    monkeypatch.setattr(queries, "insert", away_once)

    Ticker().send_actors([], timezone.now())

    assert Task.objects.get().actor == "tick"
    assert "The scheduler waits for PostgreSQL" in caplog.text
