"""`jobmill tick`."""

from typing import Any

from django.utils import timezone

from scheduler.actors import send_tick
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Send this minute's tick, unless it was sent. For an outside cron, in place of runscheduler."

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"This minute's tick is task {send_tick(timezone.now()).message_id}.")
