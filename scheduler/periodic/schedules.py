"""Turns schedules into tasks, once for each schedule and slot."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from dramatiq import Actor, Message

from scheduler.control import send_many
from scheduler.models import Schedule, Task
from scheduler.periodic.slots import Rule, is_missed, plan, start_of_minute
from scheduler.process.registry import actors
from scheduler.running import fenced
from scheduler.store.states import State

logger = logging.getLogger(__name__)


def create_due_tasks(now: datetime) -> int:
    """Give every active schedule its tasks up to the next minute, and return how many were made."""
    sync_declared(now)
    horizon = start_of_minute(now) + timedelta(minutes=1)
    due = Schedule.objects.filter(paused=False, next_slot__lte=horizon)
    created = 0
    for pk in due.values_list("pk", flat=True):
        with fenced():
            if schedule := due.select_for_update(skip_locked=True).filter(pk=pk).first():
                created += create_tasks(schedule, now)
    return created


def create_tasks(schedule: Schedule, now: datetime) -> int:
    """Call with the schedule's row locked. A schedule that is wrong keeps the reason and stops no other."""
    if schedule.paused or schedule.next_slot is None:
        return 0
    row = Schedule.objects.filter(pk=schedule.pk)
    try:
        schedule.rule.check(now)
        slots, next_slot = plan(schedule.rule, schedule.next_slot, now)
        if is_missed(schedule.next_slot, now) and _is_made_up_for(schedule, schedule.next_slot):
            del slots[0]
        messages = [
            _message(schedule, idempotency_key=f"schedule:{schedule.pk}:{slot.isoformat()}", run_at=slot)
            for slot in slots
        ]
    except (TypeError, ValueError) as error:
        if str(error) != schedule.error:
            logger.error("Schedule %s creates no tasks: %s", schedule.name, error)
            row.update(error=str(error))
        return 0
    send_many(messages)
    row.update(next_slot=next_slot, error="")
    return len(messages)


def plan_saved_schedule(schedule: Schedule, now: datetime, **signal: Any) -> None:
    """Without this, the slots between a save and the next tick would be late or missed."""
    create_tasks(schedule, now)


def run_now(schedule: Schedule) -> Message[Any]:
    """Send one extra task. Raises ValueError if the schedule's actor is unknown."""
    return send_many([_message(schedule)])[0]


def sync_declared(now: datetime) -> None:
    """Store the schedules that actors declare. An operator's edit lasts until the declared rule changes."""
    stored = dict(Schedule.objects.values_list("name", "declared_rule"))
    for name, actor in actors().items():
        if not (rule := _declared_rule(actor)):
            if stored.get(name):
                Schedule.objects.filter(name=name).delete()
            continue
        declared = f"{rule.cron} {rule.zone}" if rule.cron else str(rule.interval)
        if stored.get(name) == declared:
            continue
        fields: dict[str, Any] = {
            "actor": name,
            "declared_rule": declared,
            "next_slot": _first_slot(rule, now),
        }
        fields |= {"cron": rule.cron, "interval": rule.interval, "timezone": rule.zone}
        if name in stored:
            Schedule.objects.filter(name=name).exclude(declared_rule=declared).update(**fields)
        else:
            Schedule.objects.bulk_create([Schedule(name=name, **fields)], ignore_conflicts=True)


def _is_made_up_for(schedule: Schedule, missed: datetime) -> bool:
    """Whether the task that was made before the downtime runs after it, and so stands for the missed slots."""
    earlier = Task.objects.filter(actor=schedule.actor, schedule=schedule.name, run_at__lt=missed)
    last = earlier.order_by("-run_at").first()
    return bool(last and last.state != State.CANCELLED and (last.started_at or missed) >= missed)


def _first_slot(rule: Rule, now: datetime) -> datetime:
    """An interval starts at once, and a cron rule at its time. A wrong rule is due, to be reported."""
    try:
        rule.check(now)
    except ValueError:
        return now
    return now if rule.interval else next(rule.slots_after(now))


def _declared_rule(actor: Actor[..., Any]) -> Rule | None:
    schedule = actor.options.get("schedule") or actor.options.get("periodic")
    if isinstance(schedule, timedelta):
        return Rule(interval=schedule, zone=settings.TIME_ZONE)
    return Rule(cron=str(schedule), zone=settings.TIME_ZONE) if schedule else None


def _message(schedule: Schedule, **options: Any) -> Message[Any]:
    if not (actor := actors().get(schedule.actor)):
        raise ValueError(f"No actor is named {schedule.actor!r}.")
    return actor.message_with_options(
        args=tuple(schedule.args), kwargs=schedule.kwargs, schedule=schedule.name, **options
    )
