"""LISTEN and NOTIFY, on the real PostgreSQL and behind a real PgBouncer."""

import os
import shutil
from contextlib import contextmanager

import pytest
from django.db import connection

from config.local.home import server_account
from scheduler.broker import waking
from scheduler.broker.waking import postgres
from tests.brokers.servers import Program
from tests.brokers.steps import carries_wake_ups, each_ran_once, send
from tests.harness import free_port

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
CONFIG = """
[databases]
session = host={HOST} port={PORT} dbname={NAME} user={USER} pool_mode=session
transaction = host={HOST} port={PORT} dbname={NAME} user={USER} pool_mode=transaction

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
"""


@contextmanager
def pgbouncer(folder):
    port, account = free_port(), server_account()
    (config := folder / "pgbouncer.ini").write_text(CONFIG.format(port=port, **connection.settings_dict))
    command = [PGBOUNCER, *(["-u", account.pw_name] if account else []), config]
    with Program(command, port, folder / "pgbouncer.log", {}):
        yield f"postgresql://jobmill@127.0.0.1:{port}"


def test_connections_that_the_server_ends_are_replaced(use):
    use("postgres")
    assert carries_wake_ups()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE application_name = 'jobmill-broker'"
        )
        assert cursor.rowcount >= 2
    assert carries_wake_ups()


@pytest.mark.infrastructure
@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed: apt-get install pgbouncer")
def test_pgbouncer_needs_session_mode_and_without_it_tasks_still_run(
    use, start_worker, tmp_path, monkeypatch
):
    with pgbouncer(tmp_path) as url:
        use(f"{url}/session")
        assert waking.is_up()
        assert carries_wake_ups()

        use(f"{url}/transaction")
        monkeypatch.setattr(postgres, "ECHO_SECONDS", 0.5)
        assert "PgBouncer in transaction mode" in waking.health().error
        worker = start_worker()
        each_ran_once(send(4))
        each_ran_once(send(4))
        worker.stop()
