"""Ties a Dramatiq worker to the tasks' rows: its start and end to the upkeep, and each message to its run."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any, cast

from django.db import connection, connections
from dramatiq import Broker, Consumer, MessageProxy, Middleware, Worker
from dramatiq.middleware import SkipMessage

from scheduler.broker.durable import DurableBroker
from scheduler.broker.rows import CALLBACK_OPTIONS
from scheduler.process import registry
from scheduler.process.event_loop import close_database_thread_connection, start_event_loop
from scheduler.run import Run
from scheduler.store import queries
from scheduler.store.outcomes import DEFAULT_OPTIONS
from scheduler.worker.loop import OUTAGES
from scheduler.worker.upkeep import Upkeep

OTHER_OPTIONS = (
    "max_age",
    "notify_shutdown",
    "periodic",
    "pipe_ignore",
    "pipe_target",
    "result_ttl",
    "schedule",
    "store_results",
)


class TaskMiddleware(Middleware):
    def __init__(self) -> None:
        self.upkeeps: dict[Worker, Upkeep] = {}

    @property
    def actor_options(self) -> set[str]:
        return {*DEFAULT_OPTIONS, *CALLBACK_OPTIONS, *OTHER_OPTIONS}

    def before_worker_boot(self, broker: Broker, worker: Worker) -> None:
        # Left to a thread of the upkeep, this would declare queues while the worker starts or stops.
        registry.actors()
        logging.getLogger("dramatiq.worker.WorkerThread").addFilter(_is_true_here)
        start_event_loop()
        cast(DurableBroker, broker).consumer_factory = self._consumer
        self.upkeeps[worker] = Upkeep(worker)
        self.upkeeps[worker].start()

    def before_worker_shutdown(self, broker: Broker, worker: Worker) -> None:
        if upkeep := self.upkeeps.get(worker):
            upkeep.begin_shutdown()

    def after_worker_shutdown(self, broker: Broker, worker: Worker) -> None:
        if upkeep := self.upkeeps.pop(worker, None):
            upkeep.stop()
        close_database_thread_connection()
        # Dramatiq leaves this behind, and it would start a consumer for each queue that is declared later.
        broker.middleware = [
            each for each in broker.middleware if getattr(each, "worker", None) is not worker
        ]

    def before_worker_thread_shutdown(self, broker: Broker, thread: Any) -> None:
        connections.close_all()

    before_consumer_thread_shutdown = before_worker_thread_shutdown

    def before_process_message(self, broker: Broker, message: MessageProxy) -> None:
        run = cast(Run, message)
        run.begin()
        if run.claim.is_ahead and (run.claim.was_lost_ahead or run.claim.crashes):
            _mark_started(run)
        max_age = run.rules.get("max_age")
        if (
            max_age
            and time.time() * 1000 - run.message_timestamp >= max_age
            and not run.claim.is_manual_retry
        ):
            run.fail()
            raise SkipMessage("Message age limit exceeded")

    def after_process_message(
        self,
        broker: Broker,
        message: MessageProxy,
        *,
        result: Any = None,
        exception: BaseException | None = None,
    ) -> None:
        cast(Run, message).end(result, exception)

    def after_skip_message(self, broker: Broker, message: MessageProxy) -> None:
        cast(Run, message).end(None, None, is_skipped=True)

    def before_nack(self, broker: Broker, message: MessageProxy) -> None:
        if (kept := cast(DurableBroker, broker).exceptions) is not None and message._exception is not None:
            kept[message.message_id] = message._exception

    def _consumer(self, queue: str) -> Consumer:
        """A consumer thread asks for this, and its work queue tells which worker it belongs to."""
        work_queue = getattr(threading.current_thread(), "work_queue", None)
        for upkeep in list(self.upkeeps.values()):
            if upkeep.work_queue is work_queue:
                return upkeep.consumer(queue)
        raise RuntimeError("Only a running dramatiq.Worker can consume.")


def _is_true_here(record: logging.LogRecord) -> bool:
    """Dramatiq warns that a result is discarded unless its Results middleware is there. The row keeps it."""
    return "haven't added the Results middleware" not in str(record.msg)


def _mark_started(run: Run) -> None:
    """This task was in a worker that died. If the next one dies too, its row must say that it had started."""
    with suppress(*OUTAGES):
        queries.mark_started(run.claim.id, run.claim.token)
        return
    connection.close()
