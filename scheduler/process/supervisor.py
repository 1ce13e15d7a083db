"""Keeps `jobmill` commands running as child processes."""

import ctypes
import logging
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

logger = logging.getLogger(__name__)

# A child finds a random tag in this variable, which becomes part of a worker's name.
SUPERVISED = "JOBMILL_SUPERVISED"
POLL_SECONDS = 0.25
LONGEST_RESTART_DELAY = 5
PR_SET_PDEATHSIG = 1


def is_supervised() -> bool:
    """Whether a parent has already made the servers ready."""
    return SUPERVISED in os.environ


class StopSignals:
    """Notes SIGTERM and Ctrl-C. A handler that took a lock could deadlock the thread that it interrupts."""

    def __init__(self) -> None:
        self.received: list[int] = []
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respects nohup.
                signal.signal(number, lambda number, frame: self.received.append(number))

    @property
    def hurried(self) -> bool:
        return self.received.count(signal.SIGINT) > 1


@dataclass
class Child:
    name: str
    arguments: list[str]
    process: subprocess.Popen[bytes] | None = None
    start_at: float = 0
    restart_delay: float = 0
    # Called with the pid and tag of a process that has ended, once its successor is on the way.
    on_exit: Callable[[int, str], None] | None = None
    tag: str = ""

    def keep_running(self, now: float) -> None:
        ended = None
        if self.process and self.process.poll() is not None:
            ended = (self.process.pid, self.tag)
            ran_briefly = now - self.start_at < 2 * LONGEST_RESTART_DELAY
            self.restart_delay = (
                min(2 * self.restart_delay or POLL_SECONDS, LONGEST_RESTART_DELAY) if ran_briefly else 0
            )
            logger.warning("The %s ended with code %s. Restarting it.", self.name, self.process.returncode)
            self.process, self.start_at = None, now + self.restart_delay
        if not self.process and now >= self.start_at:
            self.start_at, self.tag = now, secrets.token_hex(2)
            self.process = subprocess.Popen(
                [sys.executable, sys.argv[0], *self.arguments],
                env=os.environ | {SUPERVISED: self.tag},
                stdin=subprocess.DEVNULL,
                preexec_fn=_end_with_parent,
            )
        if ended and self.on_exit:
            self.on_exit(*ended)


def supervise(
    children: list[Child],
    signals: StopSignals,
    *,
    drain_seconds: float,
    check: Callable[[], None] | None = None,
) -> None:
    """Run the children, and call `check` between looks at them, until a signal comes."""
    try:
        while not signals.received:
            for child in children:
                child.keep_running(time.monotonic())
            if check:
                check()
            time.sleep(POLL_SECONDS)
    finally:
        _stop([child.process for child in children if child.process], drain_seconds + 10)


def _stop(processes: list[subprocess.Popen[bytes]], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
