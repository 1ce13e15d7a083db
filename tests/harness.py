"""Ways to drive Jobmill from a test: as real processes, or task by task in the test's own thread."""

import json
import os
import runpy
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil
from django.conf import settings
from django.db import connection
from django.test import override_settings

from config.local import servers, startup
from scheduler.broker import redis_client, waking

ROOT = Path(__file__).resolve().parent.parent


def eventually(condition, seconds=45):
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def throwaway_servers():
    """PostgreSQL and Redis, running in the home of tests.settings. Gives all three servers by name."""
    startup.home().create()
    every_server = startup.embedded_servers()
    try:
        servers.start(startup.embedded_servers(with_mongodb=False))
        yield {server.name: server for server in every_server}
    finally:
        servers.stop(every_server)
        shutil.rmtree(settings.JOBMILL_HOME)


def server_urls():
    """The settings by which another process uses this one's database and Redis."""
    database = startup.home().database_url.rpartition("/")[0] + "/" + connection.settings_dict["NAME"]
    return {"DATABASE_URL": database, "REDIS_URL": settings.REDIS_URL}


@contextmanager
def using_redis(env):
    """Point this process at the Redis that these environment variables describe."""
    with mock.patch.dict(os.environ, server_urls() | env):
        read = runpy.run_path(str(ROOT / "config/settings/servers.py"))
    with override_settings(**{name: value for name, value in read.items() if name.startswith("REDIS_")}):
        redis_client.client.cache_clear()
        try:
            yield
        finally:
            redis_client.client.cache_clear()
            waking.outage.clear()


def work_off(*, ignore_delays=False, limit=1000):
    """Run due tasks one by one, as a worker would, until none is left. Returns how many runs that took."""
    from django.db.models.functions import Now

    from scheduler.models import Task
    from scheduler.running import Run
    from scheduler.store import queries
    from scheduler.store.states import WAITING
    from scheduler.worker import inline

    waiting = Task.objects.filter(state__in=WAITING).order_by("run_at")
    for runs in range(limit):
        task = (waiting if ignore_delays else waiting.filter(run_at__lte=Now())).first()
        if task is None:
            return runs
        inline.execute(Run(*queries.claim([task.pk], "test", even_if_held=True)))
    return limit


class Process(subprocess.Popen):
    log: Path

    def output(self):
        return self.log.read_text()

    def children(self):
        return psutil.Process(self.pid).children(recursive=True)

    def kill_all(self):
        """kill -9 the process and those it started."""
        if self.poll() is None:
            for process in [psutil.Process(self.pid), *self.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.wait()


class Jobmill:
    """Keyword arguments of `run` and `start` are settings. `env` holds those that all commands share."""

    def __init__(self, folder, **env):
        self.folder = folder
        self.home = folder / "home"
        self.env = (
            os.environ | {"JOBMILL_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "config.settings"} | env
        )
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.started:
            process.kill_all()
            print(f"--- {process.args[2:]}\n{process.output()}")

    def run(self, *arguments, check=True, **env):
        done = subprocess.run(**self._invocation(arguments, env), capture_output=True, text=True, timeout=180)
        assert "Traceback" not in done.stderr, done.stderr
        assert not (check and done.returncode), done.stderr
        return done

    def json(self, *arguments, **env):
        return [json.loads(line) for line in self.run(*arguments, "--json", **env).stdout.splitlines()]

    def start(self, *arguments, **env):
        log = self.folder / f"process-{len(self.started)}.log"
        with log.open("wb") as file:
            process = Process(
                **self._invocation(arguments, env), stdout=file, stderr=file, start_new_session=True
            )
        process.log = log
        self.started.append(process)
        return process

    def worker(self, *arguments, **env):
        """One worker process with no supervisor, so that a kill is final."""
        return self.start("rundramatiq", "--child", *arguments, **env)

    def _invocation(self, arguments, env):
        command = [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]
        return {"args": command, "env": self.env | env, "cwd": self.folder, "stdin": subprocess.DEVNULL}
