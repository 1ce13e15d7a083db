"""How PostgreSQL, Redis and MongoDB are run: on Unix sockets only, with their data in the home."""

import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import psycopg
from filelock import FileLock

from config.local.home import Home, make_server_folder
from config.local.server import Server


class PostgreSQL(Server):
    name = "postgresql"
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def command(self, data: str) -> list[str]:
        options = {
            "listen_addresses": "",
            "unix_socket_directories": self.home.sockets,
            "max_connections": 300,
            "shared_buffers": "512MB",
            "work_mem": "32MB",
            "max_wal_size": "2GB",
            "random_page_cost": 1.1,
            "jit": "off",
        }
        return ["postgres", "-D", data, *(f"--{name}={value}" for name, value in options.items())]

    def initialise(self) -> None:
        if self.data.exists():
            return
        # Built aside and then renamed, so that an interrupted first start leaves no half-made cluster.
        draft = self.data.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        make_server_folder(draft)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        options = ["--username=jobmill", "--auth=trust", "--encoding=UTF8", f"--locale={locale}"]
        if self.spawn(["initdb", "-D", self.path_within(draft), *options], draft).wait():
            raise self.failure()
        draft.rename(self.data)

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), self._connect() as connection:
            if not connection.execute("SELECT FROM pg_database WHERE datname = 'jobmill'").rowcount:
                connection.execute("CREATE DATABASE jobmill")
            return True
        return False

    def _connect(self) -> psycopg.Connection:
        return psycopg.connect(self.home.database_url, dbname="postgres", autocommit=True, connect_timeout=5)


class Redis(Server):
    name = "redis"

    def command(self, data: str) -> list[str]:
        # Redis holds only wake-ups, so it saves nothing.
        return ["redis-server", "--port", "0", "--unixsocket", str(self.socket), "--save", ""]


class MongoDB(Server):
    name = "mongodb"
    # MongoDB 8 refuses Linux 6.19 and later if its allocator has the kernel's restartable sequences to itself.
    environment = {"GLIBC_TUNABLES": "glibc.pthread.rseq=1"}

    def command(self, data: str) -> list[str]:
        return [
            "mongod",
            f"--dbpath={data}",
            f"--bind_ip={self.socket}",
            "--nounixsocket",  # This is the second socket, in /tmp, that it would otherwise add.
            "--wiredTigerCacheSizeGB=0.5",
            "--setParameter=diagnosticDataCollectionEnabled=false",
            "--quiet",
        ]


def home_lock(home: Home) -> FileLock:
    """Held while servers start or stop and while the schema changes, so commands can start together."""
    return FileLock(home.run / "home.lock", is_singleton=True)


def start(servers: Sequence[Server]) -> None:
    with home_lock(servers[0].home):
        for server in servers:
            server.launch()
        for server in servers:
            server.wait_until_ready()


def stop(servers: Sequence[Server]) -> None:
    home = servers[0].home
    with home_lock(home):
        for server in reversed(servers):
            server.stop()
        shutil.rmtree(home.sockets, ignore_errors=True)
