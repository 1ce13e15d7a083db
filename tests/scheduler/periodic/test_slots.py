from datetime import UTC, datetime, timedelta

import pytest

from scheduler.periodic.slots import Rule, plan

MINUTE = timedelta(minutes=1)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def tick_through(rule, start, hours):
    """The slots that a tick every minute makes. Each also restarts from its own time, as an edit would."""
    now, slots = utc(start), []
    next_slot = next(rule.slots_after(now))
    for _ in range(hours * 60):
        assert next(rule.slots_after(now)) == next_slot
        due, next_slot = plan(rule, next_slot, now)
        slots += [f"{slot:%d %H:%M}" for slot in due]
        now += MINUTE
    return slots


@pytest.mark.parametrize(
    ("cron", "zone", "start", "hours", "slots"),
    [
        # In Paris, 02:00 to 03:00 is skipped on 29 March 2026, and happens twice on 25 October.
        ("30 2 * * *", "Europe/Paris", "2026-03-28T23:00", 26, ["29 01:00", "30 00:30"]),
        ("30 2 * * *", "Europe/Paris", "2026-10-24T23:00", 27, ["25 00:30", "26 01:30"]),
        ("0 * * * *", "Europe/Paris", "2026-03-28T23:30", 3, ["29 00:00", "29 01:00", "29 02:00"]),
        ("0 * * * *", "Europe/Paris", "2026-10-24T23:30", 3, ["25 00:00", "25 01:00", "25 02:00"]),
        ("0 9 * * *", "America/New_York", "2026-03-07T13:00", 26, ["07 14:00", "08 13:00"]),
        ("@daily", "America/Santiago", "2026-09-06T02:00", 26, ["06 04:00", "07 03:00"]),
        ("0 12 * * 0", "Asia/Kolkata", "2026-01-03T06:00", 25, ["04 06:30"]),
    ],
    ids=["skipped", "repeated", "hourly, spring", "hourly, autumn", "local time", "no midnight", "Sunday"],
)
def test_cron_rules_across_clock_changes(cron, zone, start, hours, slots):
    assert tick_through(Rule(cron, zone=zone), start, hours) == slots


def test_an_interval_ignores_clock_changes():
    rule = Rule(interval=timedelta(hours=1), zone="Europe/Paris")
    assert tick_through(rule, "2026-10-24T23:30", 3) == ["25 00:00", "25 01:00", "25 02:00"]


def test_a_tick_that_is_a_little_late_drops_no_slot():
    due, _ = plan(Rule(interval=timedelta(seconds=1)), utc("2026-01-01T09:00:01"), utc("2026-01-01T09:00:05"))
    assert [slot.second for slot in due] == [*range(1, 60), 0]


def test_downtime_leaves_one_slot():
    first_missed = utc("2026-01-01T09:00")
    assert plan(Rule("@hourly"), first_missed, utc("2026-01-04T10:20")) == (
        [first_missed],
        utc("2026-01-04T11:00"),
    )


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        (Rule(), "either"),
        (Rule("* * * * *", MINUTE), "either"),
        (Rule("61 * * * *"), "not a cron rule"),
        (Rule("0 0 30 2 *"), "not a cron rule"),
        (Rule("@hourly", zone="Paris"), "not a time zone"),
        (Rule("@hourly", zone="../etc"), "not a time zone"),
        (Rule(interval=timedelta(0)), "between one second"),
    ],
)
def test_a_wrong_rule_says_why(rule, complaint):
    with pytest.raises(ValueError, match=complaint):
        rule.check(utc("2026-01-01T00:00"))
