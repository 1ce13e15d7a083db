"""The threads between Jobmill and a broker, on a link that the test controls."""

import threading
from contextlib import closing
from queue import SimpleQueue

import pytest

from scheduler.broker.waking import relay
from scheduler.broker.waking.relay import Link, Relay
from tests.harness import eventually


class Wire(Link):
    def __init__(self):
        self.sent, self.incoming = [], SimpleQueue()
        self.is_sending, self.is_receiving, self.may_send = (threading.Event() for _ in range(3))
        self.may_send.set()
        self.is_broken = False

    def send(self, queue):
        self.check()
        self.is_sending.set()
        self.may_send.wait()
        self.sent.append(queue)

    def receive(self, queue):
        self.is_receiving.set()
        return self.incoming.get()

    def check(self):
        if self.is_broken:
            raise OSError("broken")

    def close(self):
        pass


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
def waker(wire, monkeypatch):
    monkeypatch.setattr(relay, "PAUSE_SECONDS", 0.05)
    with closing(Relay(lambda: wire, is_broadcast=False)) as opened:
        yield opened
        wire.incoming.put([])


def test_a_slow_broker_holds_up_no_sender_and_gets_each_queue_once(waker, wire, monkeypatch):
    monkeypatch.setattr(relay, "FLUSH_SECONDS", 0.01)
    wire.may_send.clear()
    waker.wake("first")
    assert wire.is_sending.wait(30)
    for queue in ["a", "b"] * 500:
        waker.wake(queue)

    monkeypatch.setattr(relay, "FLUSH_SECONDS", 30)
    wire.may_send.set()
    waker.close()
    assert wire.sent == ["first", "a", "b"]


def test_a_wake_up_that_could_not_be_sent_is_sent_when_the_broker_is_back(waker, wire):
    wire.is_broken = True
    with pytest.raises(ConnectionError, match="broken"):
        waker.wake("a")
    wire.is_broken = False
    eventually(lambda: wire.sent == ["a"])
    waker.wake("b")


def test_a_wake_up_that_finds_its_worker_busy_is_passed_on(waker, wire):
    eventually(lambda: waker.wait("a", 0.05) or wire.is_receiving.is_set())
    wire.incoming.put(["a"])
    eventually(lambda: wire.sent == ["a"])
    assert waker.wait("a", 0)
