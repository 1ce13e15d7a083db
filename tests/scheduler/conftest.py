import dramatiq
import pytest

from scheduler.broker import waking


@pytest.fixture(autouse=True)
def _no_outage_left_over():
    waking.outage.clear()


@pytest.fixture
def declare():
    """`dramatiq.actor` for one test."""
    known = dramatiq.get_broker().actors
    before = set(known)
    yield dramatiq.actor
    for name in set(known) - before:
        del known[name]


@pytest.fixture
def add_middleware(monkeypatch):
    """`broker.add_middleware` for one test."""
    broker = dramatiq.get_broker()
    for name in ("middleware", "default_options", "actor_options"):
        monkeypatch.setattr(broker, name, getattr(broker, name).copy())
    return broker.add_middleware


@pytest.fixture
def start_worker(transactional_db, redis):
    """Starts Dramatiq's own Worker in this process, as a user's test would."""
    workers = []

    def start(threads=2, queues=("default",)):
        workers.append(
            dramatiq.Worker(
                dramatiq.get_broker(), queues=set(queues), worker_timeout=150, worker_threads=threads
            )
        )
        workers[-1].start()
        return workers[-1]

    yield start
    for worker in workers:
        if any(thread.is_alive() for thread in worker.workers):
            worker.stop()
