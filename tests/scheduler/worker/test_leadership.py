from types import SimpleNamespace

import pytest
from django.db.models.functions import Now

from scheduler.models import Leader, Worker
from scheduler.store import counts
from scheduler.worker import leadership
from scheduler.worker.leadership import Leadership

pytestmark = pytest.mark.usefixtures("db", "redis")
LEASE = 15


@pytest.fixture
def pass_time(monkeypatch):
    """Moves the workers' own clock, with a heartbeat from each of the given ones every second."""
    clock = SimpleNamespace(now=1_000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(leadership, "time", clock)

    def advance(seconds, *workers):
        for _ in range(seconds):
            clock.now += 1
            for worker in workers:
                worker.beat_if_due()

    return advance


@pytest.fixture
def rescues(monkeypatch):
    calls = []
    monkeypatch.setattr(leadership.sweep, "rescue", lambda **options: calls.append(None))
    return calls


def test_one_worker_leads_until_its_lease_ends_or_it_resigns(pass_time):
    first, second = Leadership(4, ["default"]), Leadership(4, ["default"])
    pass_time(10, first, second)
    assert (first.is_leader, second.is_leader, counts.leader_name()) == (True, False, first.name)

    Leader.objects.update(lease_until=Now())
    pass_time(5, second, first)
    assert (first.is_leader, second.is_leader) == (False, True)

    second.resign()
    pass_time(5, first)
    assert counts.leader_name() == Worker.objects.live().get().name == first.name


def test_a_follower_does_not_sweep(pass_time, rescues):
    leader, follower = Leadership(4, []), Leadership(4, [])
    pass_time(LEASE, leader, follower)
    follower.sweep_if_leader()
    assert not rescues


@pytest.mark.parametrize(
    ("silence", "patience"), [(None, LEASE // 3), (LEASE, LEASE)], ids=["new", "cut off"]
)
def test_a_leader_that_has_just_reached_postgresql_gives_others_time(pass_time, rescues, silence, patience):
    leader = Leadership(4, [])
    if silence:
        pass_time(LEASE, leader)
        pass_time(silence)
        leader.sweep_if_leader()
    pass_time(patience, leader)
    leader.sweep_if_leader()
    assert not rescues

    pass_time(2, leader)
    leader.sweep_if_leader()
    assert len(rescues) == 1
