"""Finds a process again from another command."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class PidFile:
    path: Path

    def write(self, pid: int) -> None:
        self.path.write_text(f"{pid} {_started_after_boot(psutil.Process(pid))}", encoding="ascii")

    def process(self) -> psutil.Process | None:
        """The recorded process if it lives. The start time tells it from a later one with its id."""
        with suppress(OSError, ValueError, psutil.Error):
            pid, started = self.path.read_text(encoding="ascii").split()
            process = psutil.Process(int(pid))
            if abs(_started_after_boot(process) - float(started)) < 1.5 and _is_alive(process):
                return process
        return None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def wait_for_exit(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while _is_alive(process):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _started_after_boot(process: psutil.Process) -> float:
    # Unlike the start time itself, this does not move when the clock is set.
    return process.create_time() - psutil.boot_time()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        if process.status() != psutil.STATUS_ZOMBIE:
            return True
        process.wait(timeout=0)  # Reaps a child of ours.
    return False
