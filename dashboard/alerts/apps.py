"""Starts the watch in every worker and scheduler process.

It is a thread and not a task, since "no worker" and "Redis does not answer" stop every task.
"""

from typing import Any

from django.apps import AppConfig
from django.conf import settings

from scheduler.signals import process_started


class AlertsConfig(AppConfig):
    name = "dashboard.alerts"

    def ready(self) -> None:
        process_started.connect(_start_watching)


def _start_watching(**signal: Any) -> None:
    if settings.ALERT_WEBHOOK_URL:
        from dashboard.alerts import watch
        from scheduler.worker.loop import Loop

        Loop("The watch for alerts", watch.step).start()
