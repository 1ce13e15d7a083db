"""`jobmill up`."""

import logging
import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from config.local import servers, startup, web, welcome
from config.local.pidfile import PidFile
from config.local.server import Server
from scheduler.management.commands.rundramatiq import worker_children
from scheduler.process.console import JobmillCommand
from scheduler.process.registry import URGENT_QUEUES, declared_queues
from scheduler.process.supervisor import Child, StopSignals, supervise

logger = logging.getLogger(__name__)


class Command(JobmillCommand):
    help = "Run everything in the foreground: the servers, the dashboard, the workers and the scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, host: str, port: int, **options: Any) -> None:
        children = _children(host, port)
        pidfile = _claim_home(host, port)
        embedded = startup.needed_servers()
        try:
            startup.prepare("up", with_mongodb=True)
            welcome.import_sample_once()
            facts = welcome.facts(host, port)
            connection.close()

            def check() -> None:
                _restart_dead(embedded)
                if facts and web.is_listening(host, port):
                    self._greet(facts)
                    facts.clear()

            supervise(children, StopSignals(), drain_seconds=settings.TASK_DRAIN_SECONDS, check=check)
        finally:
            connection.close()
            if embedded:
                # All of them, since a command with other settings may have started one that this did not need.
                servers.stop(startup.embedded_servers())
            pidfile.remove()
        self.stdout.write("Jobmill has stopped.")

    def _greet(self, facts: dict[str, object]) -> None:
        self.stdout.write("\nJobmill is running. Ctrl-C stops it.\n\n")
        self.write_facts(facts)
        self.stdout.write("\n")
        self.stdout.flush()


def _children(host: str, port: int) -> list[Child]:
    # The queues of one worker share its threads, so urgent work gets a pool of its own.
    urgent, bulk = set(URGENT_QUEUES), declared_queues() - set(URGENT_QUEUES)
    return [
        Child("web server", ["serve", "--host", host, "--port", str(port)]),
        Child("scheduler", ["runscheduler"]),
        *worker_children(1, urgent, settings.WORKER_THREADS),
        *worker_children(settings.WORKER_PROCESSES, bulk, settings.WORKER_THREADS),
    ]


def _claim_home(host: str, port: int) -> PidFile:
    home = startup.home()
    home.create()
    with servers.home_lock(home):
        if other := home.up_pidfile.process():
            raise CommandError(
                f"Jobmill is already running in {home.path} (process {other.pid}). `jobmill down` stops it."
            )
        web.require_free_port(host, port)
        home.up_pidfile.write(os.getpid())
    return home.up_pidfile


def _restart_dead(embedded: list[Server]) -> None:
    for server in embedded:
        if not server.pidfile.process():
            logger.warning("The embedded %s has ended. Restarting it.", server.name)
            try:
                servers.start([server])
            except CommandError as error:
                logger.error("%s", error)
