"""The rules of the election, on a Lease in memory and a clock that the test moves."""

import random
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from scheduler.store import counts
from scheduler.worker import election, leadership
from scheduler.worker.election import candidate
from scheduler.worker.election.candidate import LEASE_SECONDS, STEP_DOWN_SECONDS, Candidate, LeaseError, Term


class Link:
    """One worker's way to the Lease."""

    def __init__(self, server):
        self.server, self.is_cut, self.loses_answers = server, False, False

    def read(self):
        if self.is_cut:
            raise LeaseError("timed out")
        return self.server.term

    def write(self, term):
        if term.metadata is not self.read().metadata:
            return False
        self.server.term = replace(term, metadata=object())
        if self.loses_answers:
            raise LeaseError("timed out")
        return True


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1_000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(candidate, "time", clock)
    return clock


@pytest.fixture
def server():
    return SimpleNamespace(term=Term())


@pytest.fixture
def workers(server):
    def worker(name):
        one = SimpleNamespace(link=Link(server), is_fit=True)
        one.candidate = Candidate(one.link, name, lambda: one.is_fit)
        return one

    return {name: worker(name) for name in "abc"}


@pytest.fixture
def holders(clock, workers):
    """Lets seconds pass, and spells out who held the Lease in each: `-` is nobody."""

    def after(seconds):
        spelled = ""
        for _ in range(seconds):
            for worker in workers.values():
                worker.candidate.step()
            spelled += "".join(name for name, one in workers.items() if one.candidate.holds_lease) or "-"
            clock.now += 1
        return spelled

    return after


def test_a_holder_that_is_cut_off_steps_down_before_another_takes_over(holders, workers, caplog):
    assert holders(30) == "a" * 30
    workers["a"].link.is_cut = True
    assert holders(10) == "aaaaa--bbb"
    workers["a"].link.is_cut = False
    assert holders(30) == "b" * 30
    assert caplog.text.count("The election waits for Kubernetes: timed out") == 1


def test_a_holder_that_loses_postgresql_hands_over_at_once(holders, workers):
    holders(1)
    workers["a"].is_fit = False
    assert holders(3) == "bbb"


def test_a_lease_that_is_deleted_stays_with_its_holder(holders, workers, server):
    holders(1)
    server.term = Term()
    workers["b"].candidate.step()
    assert holders(LEASE_SECONDS + 1) == "a" * (LEASE_SECONDS + 1)


def test_anothers_longer_lease_is_waited_out_and_an_edit_of_its_labels_is_no_renewal(holders, server):
    server.term = Term(holder="stranger", seconds=12, metadata=object())
    assert holders(6) == "-" * 6
    server.term = replace(server.term, metadata=object())
    assert holders(8) == "------aa"


@pytest.mark.parametrize("seed", range(5))
def test_two_never_hold_it_at_once(clock, workers, holders, seed):
    chance = random.Random(seed)
    for _ in range(3_000):
        worker = chance.choice(list(workers.values()))
        if chance.random() < 0.2:
            worker.link.is_cut, worker.link.loses_answers = chance.random() < 0.4, chance.random() < 0.3
            worker.is_fit = chance.random() < 0.9
        worker.candidate.step()
        assert sum(one.candidate.holds_lease for one in workers.values()) <= 1
        clock.now += chance.expovariate(1)
    for worker in workers.values():
        worker.link.is_cut, worker.link.loses_answers, worker.is_fit = False, False, True
    assert holders(LEASE_SECONDS + 2)[-1] in workers


def test_only_the_holder_sweeps_and_is_named_as_leader(db, redis, clock, server, monkeypatch):
    monkeypatch.setattr(leadership, "time", clock)
    monkeypatch.setattr(leadership, "configured_lease", lambda: Link(server))
    sweeps = []
    monkeypatch.setattr(leadership.sweep, "promote", lambda: sweeps.append(None))
    first, second = leadership.Leadership(1, []), leadership.Leadership(1, [])

    def leaders():
        clock.now += 1
        for worker in (first, second):
            worker.beat_if_due()
        return first.is_leader, second.is_leader, counts.leader_name()

    assert leaders() == (False, False, None)
    second.loops[0].step()
    assert leaders() == (False, True, second.name)
    second.sweep_if_leader()

    clock.now += STEP_DOWN_SECONDS
    second.sweep_if_leader()
    assert len(sweeps) == 1
    assert leaders() == (False, False, None)


def test_the_missing_extra_is_named(settings, monkeypatch):
    settings.LEADER_ELECTION = "kubernetes"
    monkeypatch.setitem(sys.modules, "kubernetes", None)
    monkeypatch.delitem(sys.modules, "scheduler.worker.election.api", raising=False)
    with pytest.raises(ImproperlyConfigured, match=r"Install jobmill\[kubernetes\]"):
        election.configured_lease.__wrapped__()
