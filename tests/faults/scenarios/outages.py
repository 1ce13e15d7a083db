"""Faults of Redis and PostgreSQL."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction

from config.local import servers
from config.local.pidfile import wait_for_exit
from config.local.server import Server
from scheduler.broker.redis_client import client
from scheduler.models import Attempt, Worker
from scheduler.store.states import Outcome
from tests.faults.scenarios import actors
from tests.faults.scenarios.rig import Report, Rig


@contextmanager
def crashed(server: Server) -> Iterator[None]:
    """The server ends with no chance to save anything, and starts again after the block."""
    process = server.pidfile.process()
    assert process
    # On SIGQUIT PostgreSQL takes its children with it, and must replay its log at the next start.
    process.send_signal(signal.SIGQUIT if isinstance(server, servers.PostgreSQL) else signal.SIGKILL)
    wait_for_exit(process, 60)
    try:
        yield
    finally:
        servers.start([server])
        connection.close()


def redis_flushed(rig: Rig) -> Report:
    _start_load(rig)
    client().flushall()
    return _report_resumption(rig)


def redis_restarted(rig: Rig) -> Report:
    _start_load(rig)
    with crashed(rig.redis):
        pass
    return _report_resumption(rig)


def redis_down(rig: Rig) -> Report:
    """Tasks are sent meanwhile."""
    _start_load(rig)
    with crashed(rig.redis):
        rig.send(rig.scaled(quick=20, full=1_000), actors.work)
        time.sleep(rig.scaled(quick=0.5, full=30))
    return _report_resumption(rig)


def postgresql_restarted(rig: Rig) -> Report:
    """It is away for longer than a lease, so every lease looks expired when it returns."""
    lease = float(rig.jobmill.env.get("TASK_LEASE_SECONDS", settings.TASK_LEASE_SECONDS))
    workers = rig.workers(2)
    rig.all_began(rig.send(12, actors.hold))
    with crashed(rig.postgresql):
        time.sleep(lease * 1.1)
    back_at = time.time()
    seconds = rig.all_began(rig.send(20, actors.work), since=back_at)
    rig.until(lambda: Worker.objects.live().count() == len(workers))
    time.sleep(max(0, back_at + lease * 1.3 - time.time()))  # A mistaken rescue would have come by then.
    rig.open_gate()
    report = rig.report(seconds, "new tasks have run, after its return")
    assert not Attempt.objects.filter(task__actor="hold").exclude(outcome=Outcome.SUCCEEDED).exists()
    return report


def postgresql_stalled(rig: Rig) -> Report:
    """Every statement on the tasks hangs for longer than a lease, as behind a long migration."""
    lease = rig.scaled(quick=3, full=15)
    rig.jobmill.env["TASK_LEASE_SECONDS"] = str(lease)
    rig.workers(2)
    rig.all_began(rig.send(12, actors.hold))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("LOCK TABLE scheduler_task")
        time.sleep(lease * 1.2)
    back_at = time.time()
    seconds = rig.all_began(rig.send(20, actors.work), since=back_at)
    time.sleep(max(0, back_at + lease * rig.scaled(quick=0.3, full=1.3) - time.time()))
    rig.open_gate()
    report = rig.report(seconds, "new tasks have run, after the stall")
    assert not report.run_twice, "a live worker's task was rescued"
    return report


def _start_load(rig: Rig) -> None:
    """Every thread is taken, and more tasks wait."""
    threads = 8 * len(rig.workers(rig.scaled(quick=1, full=2)))
    rig.all_began(rig.send(threads, actors.hold))
    rig.send(rig.scaled(quick=50, full=2_000), actors.work)


def _report_resumption(rig: Rig) -> Report:
    back_at = time.time()
    rig.open_gate()
    resumed = rig.until(lambda: [entry.at for entry in rig.ledger("began") if entry.at > back_at])
    return rig.report(min(resumed) - back_at, "work resumes, after its return")
