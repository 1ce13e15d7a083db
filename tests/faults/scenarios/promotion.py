"""The PostgreSQL primary dies, and the standby that DATABASE_URL also names is promoted."""

import time

from django.db import connection

from scheduler.models import Task
from tests.faults.scenarios import actors
from tests.faults.scenarios.postgresql_pair import Copy, primary_and_standby
from tests.faults.scenarios.rig import Report, Rig


def standby_promoted(rig: Rig) -> Report:
    """Replication is synchronous. The promotion takes longer than a lease, so every lease looks expired."""
    lease = rig.use_lease(quick=4)
    with primary_and_standby(rig, synchronous=True) as (primary, standby):
        rig.workers(2)
        held = rig.send(4, actors.hold)
        rig.all_began(held)
        rig.send(rig.scaled(quick=200, full=5_000), actors.work, 0.02)
        rig.until(lambda: len(rig.ledger("ended")) > rig.scaled(quick=20, full=1_000))
        primary.crash()
        time.sleep(lease * 1.1)
        promoted_at = _promote(standby)
        seconds = (
            rig.until(lambda: [e.at for e in rig.ledger("began") if e.at > promoted_at])[0] - promoted_at
        )
        time.sleep(
            max(0, promoted_at + lease * 1.3 - time.time())
        )  # A mistaken rescue would have come by then.
        rig.open_gate()
        report = rig.report(seconds, "work resumes, after the promotion")
        assert not Task.objects.filter(pk__in=held, crashes__gt=0).exists(), (
            "a live worker's task was rescued"
        )
        return report


def lagging_standby_promoted(rig: Rig) -> Report:
    """Replication is asynchronous, and the standby misses the last commits. This shows what that costs."""
    with primary_and_standby(rig, synchronous=False) as (primary, standby):
        rig.workers(1)
        held = rig.send(8, actors.hold)
        rig.all_began(held)
        rig.send(rig.scaled(quick=20, full=100), actors.work)
        _cut_replication(rig, primary, standby)
        rig.open_gate()
        rig.finish()
        unreplicated = actors.work.send_with_options(delay=3_600_000).message_id
        primary.crash()
        promoted_at = _promote(standby)
        seconds = rig.finish() - promoted_at
        report = rig.report(seconds, "they have run again; a task that was sent during the lag is gone")
        assert report.run_twice == report.tasks, "a task whose ending was lost did not run again"
        assert not Task.objects.filter(pk=unreplicated).exists()
        return report


def _cut_replication(rig: Rig, primary: Copy, standby: Copy) -> None:
    written = primary.ask("SELECT pg_current_wal_lsn()")
    rig.until(lambda: standby.ask(f"SELECT pg_last_wal_replay_lsn() >= '{written}'"))
    standby.ask("ALTER SYSTEM SET primary_conninfo = ''")
    standby.ask("SELECT pg_reload_conf()")
    rig.until(lambda: not standby.ask("SELECT count(*) FROM pg_stat_wal_receiver"))


def _promote(standby: Copy) -> float:
    connection.close()
    started_at = time.time()
    assert standby.ask("SELECT pg_promote()")
    return started_at
