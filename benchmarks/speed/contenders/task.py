"""The task that every queue runs, and the command line that drives each queue alike."""

import os
import random
import sys
import time
from collections.abc import Callable
from functools import cache

LEDGER = "ledger"


@cache
def _ledger() -> int:
    return os.open(LEDGER, os.O_WRONLY | os.O_APPEND)


def body(sent_at: float, wait: float = 0) -> None:
    os.write(_ledger(), f"{time.time()} {sent_at}\n".encode())
    if wait:
        time.sleep(wait)


def drive(
    *,
    install: Callable[[], object] = lambda: None,
    send: Callable[[float, float], object],
    work: Callable[[int], object],
) -> None:
    match sys.argv[1:]:
        case ["install"]:
            install()
        case ["fill", count, wait]:
            for _ in range(int(count)):
                send(time.time(), float(wait))
        case ["trickle", count]:
            chance = random.Random(0)
            for _ in range(int(count)):
                time.sleep(chance.uniform(0.25, 0.5))
                send(time.time(), 0)
        case ["work", threads]:
            work(int(threads))
