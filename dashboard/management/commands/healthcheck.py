"""`jobmill healthcheck`."""

import socket
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from dashboard.attention import LONGEST_SCHEDULER_SILENCE
from scheduler.broker import waking
from scheduler.models import Worker
from scheduler.process.console import JobmillCommand
from scheduler.store import counts


class Command(JobmillCommand):
    help = "Fail unless a worker on this host is alive, or a scheduler has ticked lately. For containers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=["worker", "scheduler"])

    def handle(self, role: str, **options: Any) -> None:
        if role == "worker":
            if not Worker.objects.live().filter(host=socket.gethostname()).exists():
                raise CommandError("No worker on this host is alive.")
        elif not (at := counts.last_tick_at()) or timezone.now() - at > LONGEST_SCHEDULER_SILENCE:
            raise CommandError("No scheduler has ticked lately.")
        self.stdout.write("ok")
        if options["verbosity"] > 1:
            self.stdout.write(f"broker: {waking.chosen().kind.key}")
