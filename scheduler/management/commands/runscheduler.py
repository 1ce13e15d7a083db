"""`jobmill runscheduler`."""

import os
import signal
import time
from datetime import datetime
from types import SimpleNamespace
from typing import Any

import periodiq
from django.db import connection

from scheduler.actors import send_tick
from scheduler.process.console import JobmillCommand
from scheduler.signals import process_started
from scheduler.worker.loop import OUTAGES, FailureLog


class Ticker(periodiq.Scheduler):
    """periodiq supplies the minute. The rules themselves are schedules, which the tick reads."""

    def __init__(self) -> None:
        super().__init__(actors=[SimpleNamespace(options={"periodic": periodiq.cron("* * * * *")})])
        self.failures = FailureLog("The scheduler")

    def send_actors(self, actors: object, now: datetime) -> None:
        while True:
            try:
                send_tick(now)
            except OUTAGES as error:
                self.failures.note(error)
                time.sleep(1)
                now = now.now(now.tzinfo)
            else:
                self.failures.clear()
                connection.close()
                return


class Command(JobmillCommand):
    help = "Send a tick every minute. Any number of these may run."

    def handle(self, **options: Any) -> None:
        # In a zone with clock changes, periodiq would lose track of the minute twice a year.
        os.environ["TZ"] = "UTC"
        time.tzset()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            process_started.send_robust(None, queues=set())
            ticker = Ticker()
            ticker.schedule()
            ticker.loop()
        except KeyboardInterrupt:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
