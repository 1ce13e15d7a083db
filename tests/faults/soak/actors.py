"""Tasks that append their number to a file that no fault touches. Their rows are pruned within the run."""

import struct
from pathlib import Path

import dramatiq

from scheduler.running import current_run

TALLY = Path("tally")  # In the workers' current folder.
NUMBER = struct.Struct("I")


@dramatiq.actor
def tally(number: int) -> None:
    with TALLY.open("ab", buffering=0) as file:
        file.write(NUMBER.pack(number))


@dramatiq.actor(min_backoff=100, max_backoff=1_000)
def tally_at_second_attempt(number: int) -> None:
    run = current_run()
    if run and run.claim.attempt == 1:
        raise dramatiq.Retry("The first attempt fails on purpose.")
    tally(number)
