"""A user's own actors, as JOBMILL_ACTOR_MODULES would name them."""

import asyncio
import os
import time
from pathlib import Path

import dramatiq

from scheduler.errors import Defer, Fail
from scheduler.running import report_progress


@dramatiq.actor
def echo(value=None):
    return value


@dramatiq.actor
def explode(kind="ValueError", text="boom"):
    raise {
        "ValueError": ValueError(text),
        "Retry": dramatiq.Retry(text, delay=90_000),
        "Defer": Defer(30, text),
        "Fail": Fail(text),
    }[kind]


@dramatiq.actor(throws=ValueError)
def expected_failure():
    raise ValueError("expected")


@dramatiq.actor(retry_when=lambda retries, error: retries < 4)
def persistent():
    raise ValueError("again")


@dramatiq.actor
def wait_for(path):
    """Runs until the file exists, and returns its worker's pid."""
    while not Path(path).exists():
        report_progress(1, 2, "waiting")
        time.sleep(0.05)
    return os.getpid()


@dramatiq.actor
async def echo_later(value):
    await asyncio.sleep(0)
    return value


@dramatiq.actor(time_limit=200, max_retries=0)
def spin():
    while True:
        time.sleep(0.01)


@dramatiq.actor(store_results=True)
def add(*numbers):
    return sum(numbers)
