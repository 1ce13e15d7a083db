"""The servers that every contender shares, and the means to run one on them."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from pymongo import MongoClient

from config.local import servers, startup
from config.local.web import is_listening
from importer.feeds.models import Feed
from scheduler.broker import redis_client
from scheduler.process.console import JobmillCommand
from tests.harness import ROOT, Jobmill, Process, free_port, server_urls, throwaway_servers

_SAMPLE_SECONDS = 0.2


class Stage:
    def __init__(self, folder: Path, runs: int, *, with_peers: bool) -> None:
        self.folder, self.runs, self.with_peers = folder, runs, with_peers
        self.jobmill = Jobmill(
            folder,
            **server_urls(),
            MONGODB_URI=settings.MONGODB_URI,
            JOBMILL_ACTOR_MODULES="benchmarks.speed.contenders.jobmill_actor",
            PYTHONPATH=str(ROOT),
            RUNTIME__DLTHUB_TELEMETRY="false",
        )

    def reset(self) -> None:
        """End every contender's processes, and empty the servers."""
        while self.jobmill.started:
            self.jobmill.started.pop().kill_all()
        connection.close()
        administer(
            "DROP DATABASE jobmill WITH (FORCE)", "CREATE DATABASE jobmill TEMPLATE empty", "CHECKPOINT"
        )
        redis_client.client().flushall()
        with MongoClient[Any](settings.MONGODB_URI) as mongodb:
            mongodb.drop_database(settings.MONGODB_DB)

    def contenders(self, peers: Iterable[str]) -> list[str]:
        return ["jobmill", *(peers if self.with_peers else ())]

    def command(self, contender: str, *arguments: object) -> list[str]:
        return [sys.executable, "-m", f"benchmarks.speed.contenders.{contender}", *map(str, arguments)]

    @contextmanager
    def running(self, commands: Iterable[Sequence[str]]) -> Iterator[None]:
        with (self.folder / "contenders.log").open("wb") as log:
            options: dict[str, Any] = {
                "env": self.jobmill.env,
                "cwd": self.folder,
                "stdout": log,
                "stderr": log,
            }
            processes = [Process(command, **options) for command in commands]
        try:
            yield
        finally:
            for process in processes:
                process.kill_all()

    def serve(self) -> tuple[Process, str]:
        """`jobmill serve`, ready, and its address."""
        port = free_port()
        server = self.jobmill.start("serve", "--port", port)
        wait_until(lambda: is_listening("127.0.0.1", port))
        return server, f"http://127.0.0.1:{port}"

    def measure(self, command: Sequence[str], **env: str) -> tuple[Any, float]:
        """Run the command to its end. Gives its JSON output, if any, and its peak memory in MB.

        That is sampled, and includes the command's children.
        """
        peak, env = 0, self.jobmill.env | env
        with Process(command, env=env, cwd=self.folder, stdout=subprocess.PIPE) as process:
            while process.returncode is None:
                with suppress(psutil.NoSuchProcess):
                    family = [psutil.Process(process.pid), *process.children()]
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=_SAMPLE_SECONDS)
        assert not process.returncode, command
        return json.loads(output.strip() or "null"), peak / 2**20


@contextmanager
def open_stage(runs: int, *, with_peers: bool) -> Iterator[Stage]:
    with throwaway_servers() as embedded, tempfile.TemporaryDirectory() as folder:
        servers.start([embedded["mongodb"]])
        call_command("migrate", verbosity=0)
        Feed.objects.all().delete()
        settings.MONGODB_URI = startup.home().mongodb_uri
        connection.close()
        administer("CREATE DATABASE empty TEMPLATE jobmill")
        stage = Stage(Path(folder), runs, with_peers=with_peers)
        with stage.jobmill:
            yield stage
            stage.reset()


def wait_until(condition: Callable[[], object]) -> None:
    """Looks seldom, so that it takes little from what is measured."""
    deadline = time.monotonic() + 900
    while not condition():
        assert time.monotonic() < deadline, "a contender never finished"
        time.sleep(0.25)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    JobmillCommand().write_table(headings, rows)
    sys.stdout.flush()


def administer(*statements: str) -> None:
    with psycopg.connect(startup.home().database_url, dbname="postgres", autocommit=True) as server:
        for statement in statements:
            server.execute(statement)
