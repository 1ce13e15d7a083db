"""Claiming and ending runs, in the forms that the first release offered."""

from collections.abc import Sequence
from uuid import UUID

from scheduler.running import Run
from scheduler.store import queries
from scheduler.store.sql import Row
from scheduler.worker.capacity import Capacity
from scheduler.worker.consumer import QueueConsumer, runs_of

HINT = "queue, id, date_part('epoch', run_at)"
HEAD_OF_QUEUE = 200


class ClaimingConsumer(QueueConsumer):
    def __init__(self, queue: str, floor: Capacity, worker: str) -> None:
        super().__init__(queue, floor, worker)


def claim_runs(ids: list[str], worker: str) -> list[Run]:
    return runs_of(queries.claim(ids, worker))


def finish(endings: Sequence[Row]) -> set[UUID]:
    return set(queries.end_runs(endings))


def cancel(ids: Sequence[UUID]) -> int:
    return len(queries.stop(ids))
