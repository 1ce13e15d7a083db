"""The sweep keeps tasks moving whatever was lost. Each step is safe to run twice at once."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import transaction

from scheduler.broker import waking
from scheduler.process.logs import log_context
from scheduler.store import outcomes, queries
from scheduler.store.encoding import decode_message
from scheduler.store.states import State
from scheduler.workflows import finishing, next_steps

logger = logging.getLogger(__name__)

BATCH = 5_000


def rescue(
    only: str | None = None,
    *,
    disconnected_seconds: float | None = None,
    can_judge: Callable[[], bool] = lambda: True,
) -> int:
    """End the runs of dead workers. `only` is the id of one task to look at.

    `can_judge` is asked once they are found, since the search itself may have sat through a stall.
    """
    with transaction.atomic():
        expired = queries.lock_expired(BATCH, only, disconnected_seconds=disconnected_seconds)
        return _end_as_lost(expired) if can_judge() and expired else 0


def rescue_worker(name: str) -> int:
    """For a supervisor that has seen this worker's process end, and so need not wait for any lease."""
    with transaction.atomic():
        queries.unregister(name)
        return _end_as_lost(queries.lock_runs_of(name))


def promote() -> None:
    """Make the tasks whose time has come ready."""
    queries.promote(BATCH)


def replenish() -> None:
    """Wake a worker for each queue that has ready tasks, which makes up for any wake-up that was lost."""
    waking.wake(queries.ready_counts())


def tidy() -> None:
    queries.merge_totals()
    queries.forget_silent_workers()


def _end_as_lost(runs: list[queries.Expired]) -> int:
    ended = [_lost(run, position) for position, run in enumerate(runs)]
    return len(finishing.finish(ended)) if ended else 0


def _lost(run: queries.Expired, position: int) -> finishing.EndedRun:
    row = {"id": run.id, "token": run.token, "lost_ahead": run.claimed_ahead}
    if run.claimed_ahead:  # It is not known to have started, so it is charged nothing.
        ending = outcomes.UNSTARTED
    else:
        # After a second crash the tasks are spread over a third of a lease, so that they part from the culprit.
        delay = position % 10 * settings.TASK_LEASE_SECONDS / 30 if run.crashes else 0
        ending = outcomes.after_crash(run.worker, ran_alone=run.runs_alone, delay=delay)
        with log_context(task=str(run.id), actor=run.actor):
            fate = "is a dead letter" if ending.state == State.FAILED else "will run again"
            logger.warning("%s The task %s.", ending.error, fate)
    row |= ending.as_row()
    if not (run.workflow and run.encoded_message):
        return finishing.EndedRun(row)
    try:
        message = decode_message(run.encoded_message)
        error = {"type": "WorkerDied", "message": ending.error}
        exhausted = {"retries": run.attempt - 1, "max_retries": None}
        is_dead = ending.state == State.FAILED
        callbacks = next_steps.after_failure(message, error, exhausted, run.workflow) if is_dead else []
        return finishing.EndedRun(row, message, callbacks)
    except Exception:
        logger.exception("The callbacks of task %s cannot be sent.", run.id)
        return finishing.EndedRun(row)
