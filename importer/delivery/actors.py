"""The delivery's tasks. All but `send_next_file` have the names that the Celery scheduler gave them."""

import json
from collections import Counter
from datetime import timedelta
from typing import Any

import dramatiq
from django.conf import settings

from importer.delivery import control, status
from importer.delivery.control import Refused
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import scan, sending
from scheduler.errors import Fail
from scheduler.process.console import json_value


@dramatiq.actor(queue_name=alarm.QUEUE, schedule=timedelta(seconds=settings.TASK_INTERVAL_SECONDS))
def process_pending_files() -> dict[str, int]:
    """One scan. Returns how many files it settled without a request, by status."""
    return Counter(outcome.status for outcome in scan.scan())


@dramatiq.actor(queue_name=alarm.QUEUE, actor_name=alarm.SENDER)
def send_next_file() -> dict[str, str] | None:
    outcome = sending.send_next()
    return vars(outcome) if outcome else None


@dramatiq.actor(queue_name=alarm.QUEUE)
def process_single_file(file_path: str, force: bool = False, patient: bool = False) -> dict[str, str]:
    """A relative path starts at the pending folder."""
    try:
        return vars(sending.send_now(settings.PENDING_DIR / file_path, force=force, patient=patient))
    except Refused as refusal:
        raise Fail(str(refusal)) from None


@dramatiq.actor(queue_name="system")
def get_scheduler_status() -> Any:
    report = status.delivery_status(gate.clock()).as_json() | {"deliveries": status.counts()}
    return json.loads(json.dumps(report, default=json_value))


@dramatiq.actor(queue_name="system")
def reset_warmup_schedule(forget: bool = False) -> None:
    control.reset(forget=forget)
