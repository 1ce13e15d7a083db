"""Has each worker that sends record the settings that it starts with."""

from typing import Any

from django.apps import AppConfig
from django.db import connection

from scheduler.signals import process_started


class DeliveryConfig(AppConfig):
    name = "importer.delivery"

    def ready(self) -> None:
        process_started.connect(_record_settings)


def _record_settings(queues: set[str], **signal: Any) -> None:
    """If PostgreSQL is away this fails without harm, since every scan records them too."""
    from importer.delivery.pace.threads import QUEUE
    from importer.delivery.status.workers import record_own_settings

    if QUEUE in queues:
        try:
            record_own_settings()
        finally:
            connection.close()
