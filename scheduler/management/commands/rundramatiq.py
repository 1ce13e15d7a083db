"""`jobmill rundramatiq`."""

import logging
import os
import sys
from argparse import SUPPRESS, ArgumentParser
from typing import Any

import dramatiq
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from scheduler.process.console import JobmillCommand, positive_int
from scheduler.process.registry import declared_queues
from scheduler.process.supervisor import Child, StopSignals, supervise
from scheduler.worker import sweep
from scheduler.worker.election import configured_lease
from scheduler.worker.leadership import name_of
from scheduler.worker.middleware import TaskMiddleware
from scheduler.worker.process import WorkerProcess

logger = logging.getLogger(__name__)


def worker_children(count: int, queues: set[str], threads: int) -> list[Child]:
    arguments = ["rundramatiq", "--child", "--threads", str(threads), "--queues", *sorted(queues)]
    return [
        Child(f"worker for {', '.join(sorted(queues))}", arguments, on_exit=_rescue_tasks)
        for _ in range(count)
    ]


def _rescue_tasks(pid: int, tag: str) -> None:
    """Put a dead child's tasks back at once. If this fails, the leader does it a few seconds later."""
    try:
        sweep.rescue_worker(name_of(pid, tag))
    except Exception as error:
        logger.warning(
            "The tasks of process %d are left to the leader: %s", pid, " ".join(str(error).split())
        )
    finally:
        connection.close()


class Command(JobmillCommand):
    help = "Run worker processes, and restart any that dies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-p", "--processes", type=positive_int, default=settings.WORKER_PROCESSES, help="(%(default)s)")
        add(
            "-t",
            "--threads",
            type=positive_int,
            default=settings.WORKER_THREADS,
            help="of each (%(default)s)",
        )
        add("-Q", "--queues", nargs="+", default=[], metavar="QUEUE", help="serve only these queues")
        add("-X", "--exclude-queues", nargs="+", default=[], metavar="QUEUE", help="serve all but these")
        add("--child", action="store_true", help=SUPPRESS)

    def handle(self, processes: int, threads: int, child: bool, **options: Any) -> None:
        configured_lease()  # A missing client or token stops the command here, with its reason.
        if not any(isinstance(each, TaskMiddleware) for each in dramatiq.get_broker().middleware[:1]):
            raise CommandError(
                "DRAMATIQ_BROKER must be that of scheduler.settings, with any middleware of your own added "
                "at the end of its list."
            )
        signals = StopSignals()
        known = declared_queues()
        queues = (_names(options["queues"]) or known) - _names(options["exclude_queues"])
        if not queues:
            raise CommandError("No queue is left to serve.")
        connection.close()
        if child:
            WorkerProcess(queues, threads).run(signals)
            # Threads that are stuck, or that an actor started, must not keep the process alive.
            logging.shutdown()
            sys.stdout.flush()
            os._exit(0)
        if unknown := queues - known:
            self.stderr.write(
                f"No actor uses {', '.join(sorted(unknown))}. Known: {', '.join(sorted(known))}."
            )
        supervise(
            worker_children(processes, queues, threads), signals, drain_seconds=settings.TASK_DRAIN_SECONDS
        )


def _names(arguments: list[str]) -> set[str]:
    return set(" ".join(arguments).replace(",", " ").split())
