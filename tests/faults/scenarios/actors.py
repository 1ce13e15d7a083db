"""Tasks that write down each run of their body, in a file that no fault touches."""

import os
import signal
import time
from pathlib import Path

import dramatiq

from scheduler.locks import limited
from scheduler.running import current_run, fenced, report_progress

# Both are in the workers' current folder.
LEDGER = Path("ledger")
GATE = Path("gate")
PLACES = 2


def note(event: str) -> None:
    run = current_run()
    assert run
    with LEDGER.open("a") as ledger:
        ledger.write(f"{event} {run.message_id} {os.getpid()} {time.time()}\n")


@dramatiq.actor
def work(seconds: float = 0) -> None:
    note("began")
    time.sleep(seconds)
    note("ended")


@dramatiq.actor
def hold() -> None:
    """Runs until the gate is opened."""
    note("began")
    while not GATE.exists():
        report_progress(0)
        time.sleep(0.1)
    note("ended")


@dramatiq.actor(queue_name="delivery")
def deliver() -> None:
    work()


@dramatiq.actor(max_retries=0)
def fetch() -> None:
    with limited("example.com", PLACES):
        hold()


@dramatiq.actor
def poison() -> None:
    note("began")
    os.kill(os.getpid(), signal.SIGKILL)


@dramatiq.actor(time_limit=500, max_retries=0)
def stick() -> None:
    note("began")
    time.sleep(3600)  # Like a read from a silent socket, this cannot be interrupted.


@dramatiq.actor
def freeze(in_transaction: bool) -> int:
    """Its first run stops its own process, just before a fenced write or in the middle of one."""
    run = current_run()
    assert run
    note("began")
    is_first = not run.claim.crashes
    try:
        if is_first and not in_transaction:
            signal.raise_signal(signal.SIGSTOP)
        with fenced():
            work.send_with_options(idempotency_key=f"written by {os.getpid()}")
            if is_first and in_transaction:
                signal.raise_signal(signal.SIGSTOP)
    finally:
        note("ended")
    return os.getpid()


@dramatiq.actor(store_results=True, on_success="hear")
def step(count: int = 0) -> int:
    work(0.05)
    return count + 1


@dramatiq.actor
def hear(message: object, result: int) -> None:
    pass
