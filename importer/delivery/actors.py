"""Delivery's tasks. All but `send_next_file` have the names that the Celery scheduler gave them."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import dramatiq
from django.conf import settings

from importer.delivery import control, status
from importer.delivery.errors import Refused
from importer.delivery.models import DEFAULT, Target
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import scan, sending
from importer.delivery.status import workers
from scheduler.errors import Fail
from scheduler.process.console import json_value


@dramatiq.actor(queue_name=alarm.QUEUE, schedule=timedelta(seconds=settings.TASK_INTERVAL_SECONDS))
def process_pending_files(target: str = DEFAULT) -> dict[str, int]:
    """One scan. Returns how many files it settled without a request, by status.

    The scan of `default` starts one for each other target, so that a stuck folder holds up only its own.
    """
    if target == DEFAULT:
        workers.record_own_settings()
        for other in Target.objects.every()[1:]:
            process_pending_files.send_with_options(args=(other.name,), no_overlap_key=f"scan/{other}")
    with suppress(Refused):  # The target has been removed.
        return Counter(outcome.status for outcome in scan.scan(target))
    return {}


@dramatiq.actor(queue_name=alarm.QUEUE, actor_name=alarm.SENDER)
def send_next_file(target: str = DEFAULT) -> dict[str, str] | None:
    """Send the target's next file or event, if its gate lets one pass."""
    with suppress(Refused):  # The target has been removed.
        if outcome := sending.send_next(target):
            return vars(outcome)
    return None


@dramatiq.actor(queue_name=alarm.QUEUE)
def process_single_file(
    file_path: str, force: bool = False, patient: bool = False, target: str = DEFAULT
) -> dict[str, str]:
    """A relative path starts at the pending folder."""
    with _failing_if_refused():
        path = Target.objects.named(target).folders.pending / file_path
        return vars(sending.send_now(path, force=force, patient=patient, target=target))


@dramatiq.actor(queue_name="system")
def get_scheduler_status(target: str = DEFAULT) -> Any:
    with _failing_if_refused():
        report = status.delivery_status(gate.clock(), target).as_json()
    return json.loads(json.dumps(report | {"deliveries": status.counts(target)}, default=json_value))


@dramatiq.actor(queue_name="system")
def reset_warmup_schedule(forget: bool = False, target: str = DEFAULT) -> None:
    with _failing_if_refused():
        control.reset(forget=forget, target=target)


@contextmanager
def _failing_if_refused() -> Iterator[None]:
    """Another attempt would be refused too."""
    try:
        yield
    except Refused as refusal:
        raise Fail(str(refusal)) from None
