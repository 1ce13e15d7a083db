"""A real PostgreSQL primary and its streaming standby on loopback, both copied from the throwaway server."""

import os
import runpy
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest import mock

import psycopg
from django.conf import settings
from django.db import connection

from config.local import servers
from config.local.home import Home, make_server_folder
from config.local.pidfile import wait_for_exit
from tests.faults.scenarios.rig import Rig
from tests.harness import ROOT, free_port, server_urls


class Copy(servers.PostgreSQL):
    def __init__(self, rig: Rig, role: str, of: str, *options: str) -> None:
        super().__init__(Home(rig.jobmill.folder / role), settings.JOBMILL_CACHE)
        self.home.create()
        self.original, self.options, self.is_standby = of, options, role == "standby"
        self.port = free_port()
        self.url = f"postgresql://jobmill@127.0.0.1:{self.port}/postgres"

    def command(self, data: str) -> list[str]:
        return [*super().command(data), "--listen_addresses=127.0.0.1", f"--port={self.port}", *self.options]

    def initialise(self) -> None:
        make_server_folder(self.data)
        copy = ["pg_basebackup", "-d", self.original, "-D", self.path_within(self.data), "-c", "fast", "-N"]
        if self.spawn([*copy, *["--write-recovery-conf"] * self.is_standby], self.data).wait():
            raise self.failure()

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError):
            return bool(self.ask("SELECT true"))
        return False

    def ask(self, statement: str) -> Any:
        with psycopg.connect(self.url, autocommit=True) as session:
            cursor = session.execute(statement)
            return cursor.fetchone()[0] if cursor.description else None

    def crash(self) -> None:
        process = self.pidfile.process()
        process.send_signal(signal.SIGQUIT)
        wait_for_exit(process, 60)


@contextmanager
def primary_and_standby(rig: Rig, *, synchronous: bool) -> Iterator[tuple[Copy, Copy]]:
    """Meanwhile this process and the rig's workers have a DATABASE_URL that lists both, the standby first."""
    options = ["--synchronous_standby_names=*"] if synchronous else []
    primary = Copy(rig, "primary", server_urls()["DATABASE_URL"], *options)
    standby = Copy(rig, "standby", primary.url)
    hosts = f"127.0.0.1:{standby.port},127.0.0.1:{primary.port}"
    name = connection.settings_dict["NAME"]
    rig.jobmill.env["DATABASE_URL"] = f"postgresql://jobmill@{hosts}/{name}?target_session_attrs=read-write"
    with mock.patch.dict(os.environ, rig.jobmill.env):
        database = runpy.run_path(str(ROOT / "config/settings/servers.py"))["DATABASES"]["default"]
    try:
        servers.start([primary])
        servers.start([standby])
        rig.until(lambda: primary.ask("SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming'"))
        connection.close()
        with mock.patch.dict(connection.settings_dict, database):
            yield primary, standby
    finally:
        connection.close()
        servers.stop([standby])
        servers.stop([primary])
