from collections import Counter
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from importer.delivery import control, status
from importer.delivery.folder import intake
from importer.delivery.folder.backlog import Backlog
from importer.delivery.models import Delivery
from importer.delivery.pace import alarm, gate
from importer.delivery.posting import client
from tests.feedserver import Reply
from tests.importer.delivery.rig import OK, START, command, drop, folder, numbered


def all_in_window(rig):
    return all(time(10) <= arrival.at.time() < time(12) for arrival in rig.arrivals)


def test_200_files_take_50_then_100_then_50(warm):
    names = drop(*numbered(200))
    assert warm.status().finishes_on == START.date() + timedelta(days=2)
    assert [(day.quota, day.projected) for day in status.ramp(START)] == [(50, 50), (100, 100), (200, 50)]

    warm.work()

    assert warm.per_day == [50, 100, 50]
    assert warm.names == folder("processed") == names
    assert all_in_window(warm)
    assert [(day.quota, day.sent) for day in status.ramp(warm.now)] == [(50, 50), (100, 100), (200, 50)]


def test_the_full_ramp_reaches_800_a_day_at_one_every_9_seconds(warm):
    """One file passes the gate again and again. The tasks and moves around it would take minutes."""
    drop("a.json")
    backlog, delivery = Backlog.load(), intake.admit("a.json", START)
    with gate.locked() as state:
        for _ in range(1551):
            warm.skip_to(alarm.next_due(state, backlog, warm.now))
            ticket = gate.count_request(state, warm.now)
            assert client.post(delivery, warm.now).is_final
            gate.advance_ramp(ticket)

    assert warm.per_day == [50, 100, 200, 400, 800, 1]
    assert all_in_window(warm)
    fifth_day = warm.gaps[750:1549]
    assert sum(fifth_day) / len(fifth_day) == pytest.approx(9, abs=0.1)
    assert min(fifth_day) > 4
    assert (warm.status().day, warm.status().quota) == (6, 800)


def test_the_ramp_moves_to_day_2_only_after_a_day_with_a_delivery(warm, settings):
    settings.WARMUP_SCHEDULE = (2, 4)
    drop(*numbered(7))
    warm.work(hours=14)
    assert (warm.status().day, warm.status().remaining) == (1, 0)
    warm.work(hours=1.5)
    assert (warm.status().day, warm.status().quota, warm.status().sent) == (2, 4, 0)
    warm.work()
    assert warm.per_day == [2, 4, 1]


@pytest.mark.parametrize(
    ("eve", "window", "utc_hours"),
    [
        (datetime(2041, 3, 30, tzinfo=UTC), (10, 12), [9, 8, 8]),
        (datetime(2041, 10, 26, tzinfo=UTC), (10, 12), [8, 9, 9]),
        (datetime(2041, 3, 29, 23, tzinfo=UTC), (1, 4), [0, 0, 23]),  # The second day's window loses an hour.
        (datetime(2041, 10, 25, 22, tzinfo=UTC), (2, 3), [0, 0, 1]),  # Its only hour happens twice.
    ],
)
def test_each_day_gets_its_quota_in_local_time_across_a_clock_change(warm, settings, eve, window, utc_hours):
    settings.TIME_ZONE, settings.WARMUP_SCHEDULE = "Europe/Berlin", (2, 3, 4)
    settings.WARMUP_START_HOUR, settings.WARMUP_END_HOUR = window
    warm.now = eve
    drop(*numbered(9))
    warm.work()
    local = [arrival.at.astimezone(ZoneInfo("Europe/Berlin")) for arrival in warm.arrivals]
    assert list(Counter(moment.date() for moment in local).values()) == [2, 3, 4]
    assert all(window[0] <= moment.hour < window[1] for moment in local)
    assert [warm.arrivals[first].at.hour for first in (0, 2, 5)] == utc_hours


def test_idle_days_and_days_of_refusals_do_not_advance_the_ramp(warm, settings):
    settings.WARMUP_SCHEDULE = (2, 3, 9)
    drop("a.json")
    warm.work(days=5)
    drop(*numbered(5))
    warm.answer(Reply(status=401))
    warm.work(days=1)
    warm.answer(OK)
    warm.work()
    assert warm.per_day == [1, 3, 3, 2]


def test_after_downtime_the_rest_is_spread_over_what_remains(warm, settings):
    settings.WARMUP_SCHEDULE = (12,)
    drop(*numbered(13))
    warm.work(minutes=75)
    before = len(warm.arrivals)
    warm.skip_to(START.replace(hour=11, minute=30))
    warm.work(hours=1)
    assert (before, warm.per_day) == (2, [12])
    assert min(warm.gaps[before:]) > 140
    assert all_in_window(warm)


def test_retries_use_the_quota_and_wait_for_the_window(warm, settings):
    settings.WARMUP_SCHEDULE, settings.RETRY_DELAY_SECONDS = (2,), 0
    drop("a.json")
    warm.answer(Reply(status=500), Reply(status=500), OK)
    warm.work(hours=2.9)
    assert warm.status().waiting == "The day's quota is used up."
    warm.work()
    assert warm.per_day == [2, 1]
    assert all_in_window(warm)


def test_a_window_across_midnight_has_one_quota(warm, settings):
    settings.WARMUP_SCHEDULE, settings.WARMUP_START_HOUR, settings.WARMUP_END_HOUR = (4,), 22, 2
    drop(*numbered(5))
    warm.work(hours=24)
    assert len(warm.arrivals) == 4
    assert {arrival.at.hour for arrival in warm.arrivals} <= {22, 23, 0, 1}
    assert warm.status().window == "22:00 until 02:00 the next day (UTC)"


@pytest.mark.parametrize(("per_minute", "gap"), [(60, 1), (600, 0.1), (2, 30)])
def test_without_the_warm_up_only_the_limit_for_a_minute_holds(rig, settings, per_minute, gap):
    settings.WARMUP_SCHEDULE, settings.DELIVERY_MAX_PER_MINUTE = (1,), per_minute
    drop(*numbered(4))
    rig.work()
    assert rig.arrivals[0].at == START
    assert rig.gaps == [gap] * 3


def test_a_reset_restarts_the_ramp_and_keeps_the_history_unless_told(warm, settings):
    settings.WARMUP_SCHEDULE = (1, 5)
    drop("a.json", "b.json")
    warm.work()
    command("reset")
    now = warm.status()
    assert (now.day, now.quota, now.sent, Delivery.objects.count()) == (1, 1, 1, 2)

    command("reset", "--forget")
    drop("a.json")
    warm.work()
    assert warm.names == ["a.json", "b.json", "a.json"]


def test_nothing_is_sent_or_moved_while_paused(rig):
    drop("a.json")
    drop("bad.json", content="{")
    command("pause")
    rig.work(hours=1)
    assert (folder("pending"), rig.status().waiting) == (["a.json", "bad.json"], "Delivery is paused.")
    control.resume()
    rig.work()
    assert rig.names == ["a.json"]
