"""One embedded server: a process that outlives the command that started it."""

import os
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil
from django.core.management import CommandError

from config.local.home import Home, make_server_folder, server_account
from config.local.pidfile import PidFile, wait_for_exit
from config.local.programs import installed_programs

START_SECONDS = 120
STOP_SECONDS = 60


class Server(ABC):
    name: str
    stop_signal = signal.SIGTERM
    environment: Mapping[str, str] = {}

    def __init__(self, home: Home, cache: Path) -> None:
        self.home = home
        self.cache = cache
        self.data = home.path / self.name
        self.log = home.logs / f"{self.name}.log"
        self.socket = home.sockets / f"{self.name}.sock"
        self.pidfile = PidFile(home.run / f"{self.name}.pid")

    @abstractmethod
    def command(self, data: str) -> list[str]:
        """The program and its arguments, given the path by which it reaches its data folder."""

    def initialise(self) -> None:
        make_server_folder(self.data)

    def is_ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0

    def launch(self) -> None:
        """Start the server unless it runs, without waiting for it."""
        if self.pidfile.process() and not self.home.sockets.exists():
            self.stop()  # Something cleaned /tmp, so nobody can reach it.
        if not self.pidfile.process():
            make_server_folder(self.home.sockets)
            self.initialise()
            process = self.spawn(self.command(self.path_within(self.data)), self.data)
            self.pidfile.write(process.pid)
            process.returncode = 0  # Popen would warn that the process was left running.

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if not self.pidfile.process() or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.05)

    def stop(self) -> None:
        if process := self.pidfile.process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(self.stop_signal)
                if not wait_for_exit(process, STOP_SECONDS):
                    process.kill()
        self.pidfile.remove()

    def spawn(self, command: list[str], folder: Path) -> subprocess.Popen[bytes]:
        account = server_account()
        program = installed_programs(self.cache, command[0]) / command[0]
        with self.log.open("ab") as log:
            try:
                return subprocess.Popen(
                    [program, *command[1:]],
                    cwd=folder,
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", **self.environment},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    user=account.pw_uid if account else None,
                    group=account.pw_gid if account else None,
                    extra_groups=[] if account else None,
                )
            except OSError as error:
                who = f" as the user {account.pw_name}" if account else ""
                raise CommandError(
                    f"Cannot run {program}{who}: {error.strerror}. Set JOBMILL_CACHE to another folder."
                ) from None

    @staticmethod
    def path_within(folder: Path) -> str:
        """How a program started in `folder` names it. Root's home stays closed to the servers' account."""
        return "/proc/self/cwd" if server_account() and Path("/proc/self").exists() else str(folder)

    def failure(self) -> CommandError:
        last_line = self.log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
        return CommandError(f"The embedded {self.name} did not start. {self.log} ends: {last_line[:300]}")
