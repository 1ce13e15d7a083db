import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.periodic.pacing import Hold, Pace, Usage, next_send, project

PACE = Pace((50, 100, 200, 400, 800), 10, 12, ZoneInfo("UTC"), (30, 60), 60)
DAY = date(2026, 3, 29)  # Europe's clocks go forward.


def at(hour, minute=0, second=0):
    return datetime(2026, 3, 29, hour, minute, second, tzinfo=UTC)


def one_window(pace, day, now, lateness, rng):
    usage, ready_since, times = Usage(day), now, []
    while (due := next_send(pace, usage, now, ready_since, rng.random())[0]) < pace.window(day)[1]:
        times.append(now := due + lateness)
        usage = replace(usage, sent=len(times), last_sent_at=now)
    return times


@settings(max_examples=60)
@given(
    quota=st.integers(1, 400),
    start=st.integers(0, 23),
    hours=st.integers(2, 23),
    jitter=st.lists(st.integers(0, 9_000), min_size=2, max_size=2).map(sorted),
    zone=st.sampled_from(["UTC", "Europe/Paris", "Asia/Tehran", "Australia/Lord_Howe"]),
    day=st.sampled_from([DAY - timedelta(days=1), DAY, date(2026, 10, 25)]),
    seed=st.integers(),
)
def test_the_quota_is_reached_inside_the_window_with_no_burst(quota, start, hours, jitter, zone, day, seed):
    pace = Pace((quota,), start, (start + hours) % 24 or 24, ZoneInfo(zone), tuple(jitter), 60)
    opens, closes = pace.window(day)
    times = one_window(pace, day, opens, timedelta(seconds=0.2), random.Random(seed))
    assert len(times) == quota
    assert opens <= times[0] <= times[-1] < closes
    assert {pace.day_of(moment) for moment in times} == {day}
    assert all(later - earlier > (closes - opens) / quota / 8 for earlier, later in pairwise(times))


def test_the_last_quota_repeats():
    assert [PACE.quota(day) for day in (1, 5, 99)] == [50, 800, 800]


@pytest.mark.parametrize(("luck", "second"), [(0, 30), (0.5, 45)])
def test_the_first_request_waits_for_the_window_and_its_jitter(luck, second):
    assert next_send(PACE, Usage(DAY), at(9), at(9), luck) == (at(10, 0, second), Hold.WINDOW)


def test_sending_stops_when_the_end_hour_begins():
    assert next_send(PACE, Usage(DAY), at(12), at(9), 0)[0] == at(10, 0, 30) + timedelta(days=1)


def test_a_spent_quota_waits_for_the_next_day():
    usage = Usage(DAY, sent=50, last_sent_at=at(11))
    assert next_send(PACE, usage, at(11, 30), at(9), 0) == (at(10, 0, 30) + timedelta(days=1), Hold.QUOTA)


def test_the_limit_for_a_minute_caps_a_quota_and_its_projection():
    pace = replace(PACE, quotas=(800,), max_per_minute=1, jitter=(0, 0))
    assert len(one_window(pace, DAY, at(9), timedelta(), random.Random(1))) == 120
    assert [day.projected for day in project(pace, Usage(DAY), at(9), 250)] == [120, 120, 10]


def test_a_day_whose_window_has_closed_unused_does_not_advance_the_projection():
    days = project(PACE, Usage(DAY), at(13), 200)
    assert [(day.quota, day.projected) for day in days] == [(50, 0), (50, 50), (100, 100), (200, 50)]
