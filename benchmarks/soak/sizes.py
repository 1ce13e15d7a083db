"""Measures what one task costs PostgreSQL. `python -m benchmarks.soak.sizes` runs it."""

import os
import tempfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import django
from django.core.management import call_command
from django.db import connection

TASKS = 100_000
BATCH = 10_000
TABLES = ("scheduler_task", "scheduler_attempt")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from scheduler import control
    from scheduler.store import counts
    from scheduler.store.states import State
    from tests.faults.soak import actors
    from tests.harness import ROOT, Jobmill, eventually, server_urls, throwaway_servers

    with throwaway_servers(), tempfile.TemporaryDirectory() as folder:
        call_command("migrate", verbosity=0)
        log_start = _ask("SELECT pg_current_wal_lsn()")
        for first in range(0, TASKS, BATCH):
            control.send_many(map(actors.tally.message, range(first, first + BATCH)))
        print(f"Bytes for each of {TASKS:,} tasks with one small argument, as rows + indexes:")
        _report("waiting")
        settings = server_urls() | {"JOBMILL_ACTOR_MODULES": actors.__name__, "PYTHONPATH": str(ROOT)}
        with redirect_stdout(StringIO()), Jobmill(Path(folder), **settings) as jobmill:
            jobmill.worker()
            eventually(lambda: counts.task_counts()[State.SUCCEEDED] >= TASKS, 900)
        written = _ask(f"SELECT pg_current_wal_lsn() - '{log_start}'")
        _report("finished, with the dead rows that it left")
        with connection.cursor() as cursor:
            cursor.execute("VACUUM FULL")
        _report("finished, and packed by VACUUM FULL")
        print(f"write-ahead log, from its send to its end: {written / TASKS:,.0f}")


def _report(stage: str) -> None:
    sizes = {
        table: [_ask(f"SELECT pg_{part}_size('{table}')") / TASKS for part in ("table", "indexes")]
        for table in TABLES
    }
    parts = (f"{table} {rows:.0f} + {indexes:.0f}" for table, (rows, indexes) in sizes.items())
    print(f"{stage}: {sum(map(sum, sizes.values())):,.0f} ({', '.join(parts)})", flush=True)


def _ask(statement: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0]


if __name__ == "__main__":
    main()
