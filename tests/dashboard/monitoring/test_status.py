from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from scheduler.models import Leader, Worker

pytestmark = pytest.mark.usefixtures("db", "redis")


def status():
    call_command("status", stdout=(out := StringIO()))
    return out.getvalue()


def test_workers_without_a_leader_need_attention_once_they_have_had_time_to_elect_one():
    Worker.objects.create(name="one", host="here", pid=1, threads=1)
    assert "No worker leads" not in status()
    Worker.objects.update(started_at=timezone.now() - timedelta(minutes=1))
    assert "No worker leads" in status()
    Leader.objects.create(worker="one", lease_until=timezone.now() + timedelta(minutes=1))
    assert "No worker leads" not in status()
