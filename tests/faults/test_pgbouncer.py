"""In transaction mode, with fewer server connections than threads and nothing kept between transactions."""

import os
import shutil
import socket
import subprocess

import pytest
from django.db import connection

from config.local.home import server_account
from scheduler import control
from scheduler.models import Attempt, Task
from scheduler.store.states import State
from tests.actors import echo, wait_for
from tests.harness import ROOT, eventually, free_port
from tests.scheduler.steps import in_state

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed: apt-get install pgbouncer")

CONFIG = """
[databases]
jobmill = host={HOST} port={PORT} dbname={NAME} user={USER}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_reset_query = DISCARD ALL
server_reset_query_always = 1
"""


@pytest.fixture
def behind_pgbouncer(jobmill, tmp_path):
    port = free_port()
    config = tmp_path / "pgbouncer.ini"
    config.write_text(CONFIG.format(port=port, **connection.settings_dict))
    account = server_account()

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        [PGBOUNCER, "-q", *(["-u", account.pw_name] if account else []), config]
    ) as process:
        try:
            eventually(is_listening)
            jobmill.env["DATABASE_URL"] = f"postgresql://jobmill@127.0.0.1:{port}/jobmill"
            yield jobmill
        finally:
            process.kill()


def test_tasks_control_and_imports_work(behind_pgbouncer, tmp_path):
    worker = behind_pgbouncer.worker()
    control.send_many(echo.message(number) for number in range(200))
    held = wait_for.send(str(tmp_path / "never"))

    [log] = behind_pgbouncer.json("import_feed", ROOT / "importer/feeds/sample.xml")
    assert log["newJobs"] > 0
    eventually(Task.objects.filter(progress_text="waiting").exists)
    control.cancel(held.message_id)
    in_state(held, State.CANCELLED)
    eventually(lambda: Task.objects.filter(actor="echo", state=State.SUCCEEDED).count() == 200)

    assert len(behind_pgbouncer.run("export_listings").stdout.splitlines()) == log["newJobs"]
    assert not Attempt.objects.filter(outcome="failed").exists()
    assert "waits for" not in worker.output()
    assert "Traceback" not in worker.output()
