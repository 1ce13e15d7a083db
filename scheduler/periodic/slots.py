"""Which slots of a schedule get a task at a tick. Pure functions, with the time passed in."""

from datetime import UTC, datetime, timedelta

from scheduler.recurrence import MISSED_AFTER, Rule, interval_in_words

__all__ = ["MISSED_AFTER", "Rule", "interval_in_words", "is_missed", "plan", "start_of_minute"]


def start_of_minute(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(second=0, microsecond=0)


def is_missed(slot: datetime, now: datetime) -> bool:
    return now - slot > MISSED_AFTER


def plan(rule: Rule, next_slot: datetime, now: datetime) -> tuple[list[datetime], datetime | None]:
    """The slots that get a task at this tick, and the first that is left for a later one.

    They reach to the start of the next minute. Of the slots that were missed, only the first is kept.
    """
    horizon = start_of_minute(now) + timedelta(minutes=1)
    if next_slot > horizon:
        return [], next_slot
    due = [next_slot]
    for slot in rule.slots_after(now if is_missed(next_slot, now) else next_slot):
        if slot > horizon:
            return due, slot
        due.append(slot)
    return due, None
