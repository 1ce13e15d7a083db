from datetime import timedelta

import pytest
from django.utils import timezone

from importer.feeds.actors import close_expired_listings
from importer.listings.models import Listing
from tests.feedserver import Reply
from tests.publisher import counts, indeed, item, items, titles


def closed():
    return titles(is_active=False)


def test_a_snapshot_closes_what_two_imports_in_a_row_miss(snapshot):
    snapshot.run(items(1, 2, 3))
    assert snapshot.run(items(2, 3)).closed == 0
    assert snapshot.run(items(2, 3)).closed == 1
    assert closed() == ["Role 1"]
    assert snapshot.feed.open_listings == 2


def test_two_misses_with_a_sighting_between_close_nothing(snapshot):
    for listed in (items(1, 2, 3), items(2, 3), items(1, 2, 3), items(2, 3)):
        snapshot.run(listed)
    assert closed() == []


def test_not_modified_counts_as_the_second_miss(snapshot):
    snapshot.run(items(1, 2, 3))
    snapshot.run(items(2, 3), ETag='"b"')
    log = snapshot.run()
    assert (log.not_modified, log.closed) == (True, 1)


def test_a_listing_that_returns_reopens_with_its_id(snapshot):
    for listed in (items(1, 2, 3), items(2, 3), items(2, 3)):
        snapshot.run(listed)
    listing = Listing.objects.get(is_active=False)

    assert counts(snapshot.run(items(1, 2, 3))) == {"updated": 1, "unchanged": 2}
    assert Listing.objects.get(pk=listing.pk).is_active


def test_failed_and_cut_short_imports_close_nothing(snapshot):
    snapshot.run(items(1, 2, 3))
    snapshot.run(items(2, 3))
    for reply in (Reply(status=404), Reply(indeed(items(2, 3))[:-20]), Reply("")):
        snapshot.answer(reply)
        assert snapshot.run().status == "failed"
    assert closed() == []


def test_an_item_that_fails_counts_as_seen(snapshot):
    snapshot.run(items(1, 2, 3))
    snapshot.run([item(1, title=""), *items(2, 3)])
    snapshot.run()
    assert titles(is_active=True) == ["Role 1", "Role 2", "Role 3"]


def test_closing_waits_a_day_when_more_than_half_vanishes(snapshot, wait):
    snapshot.run(items(*range(19)))
    snapshot.run(items(*range(9)))
    wait(hours=23)
    snapshot.run()
    assert (closed(), snapshot.feed.problem) == ([], "shrunk")

    wait(hours=2)
    close_expired_listings()
    assert closed() == []
    snapshot.run()
    assert (len(closed()), snapshot.feed.problem) == (10, "")


def test_the_flag_goes_when_the_vanished_come_back(snapshot):
    for listed in (items(*range(19)), items(3), items(*range(19))):
        snapshot.run(listed)
    assert (closed(), snapshot.feed.problem) == ([], "")


def test_a_window_keeps_a_listing_for_thirty_days_after_it_left(window, wait):
    window.run(items(1, 2))
    window.run(items(2))
    wait(days=29)
    window.run()
    assert close_expired_listings() == 0

    wait(days=2)
    assert close_expired_listings() == 1
    assert (closed(), window.feed.open_listings) == (["Role 1"], 1)


def test_an_empty_answer_does_not_make_a_window_a_snapshot(window, wait):
    window.run(items(1))
    window.answer("[]")
    assert window.run().status == "success"
    wait(days=2)
    window.run()
    assert closed() == []


def test_a_window_closes_a_listing_at_its_expiry_date(window, wait):
    def expiring(number, days):
        return item(number, expires=(timezone.now() + timedelta(days=days)).isoformat())

    window.run([expiring(1, -1), expiring(2, 2), item(3)])
    assert closed() == ["Role 1"]

    wait(days=3)
    close_expired_listings()
    assert counts(window.run()) == {"unchanged": 3}
    assert closed() == ["Role 1", "Role 2"]

    window.run([expiring(2, 5)])
    assert closed() == ["Role 1"]


def test_a_changed_rule_withdraws_what_it_excludes_and_gives_it_back(window):
    window.run([item(1, title="Senior chef")])
    window.run([item(2, title="Senior cook"), item(3)], ETag='"a"')

    window.change(rules={"exclude": {"title": ["senior"]}})
    assert counts(window.run()) == {"filtered": 1, "unchanged": 1, "closed": 2}
    assert titles(is_active=True) == ["Role 3"]

    window.change(rules={})
    window.run()
    assert titles(is_active=True) == ["Role 3", "Senior cook"]


def test_a_snapshot_closes_a_listing_at_its_own_expiry_and_not_before_that_day_ends(snapshot, wait):
    snapshot.run([item(1, expires=f"{timezone.now():%Y-%m-%d}"), item(2)])
    assert (close_expired_listings(), closed()) == (0, [])
    wait(days=1)
    assert (close_expired_listings(), closed()) == (1, ["Role 1"])


def test_an_import_closes_what_has_expired_though_no_worker_runs(snapshot, wait):
    snapshot.run([item(1, expires=f"{timezone.now():%Y-%m-%d}"), item(2)])
    wait(days=1)
    assert counts(snapshot.run()) == {"unchanged": 2, "closed": 1}


def test_items_that_arrive_expired_are_told_apart(snapshot):
    log = snapshot.run([item(1, expires="2020-01-01"), item(2)])
    assert (log.new, log.expired, closed()) == (2, 1, ["Role 1"])
    assert "1 of the new had already expired" in log.summary()


def test_an_item_that_is_missed_once_and_then_unreadable_stays_open(snapshot):
    snapshot.run(items(1, 2, 3))
    snapshot.run(items(2, 3))
    for _ in range(2):
        snapshot.run([item(1, title=""), *items(2, 3)])
    snapshot.run(items(2, 3))
    assert closed() == []
    assert snapshot.run().closed == 1


@pytest.mark.parametrize(("before", "after"), [(5, 2), (1, 0), (9, 0)])
def test_a_small_board_may_lose_most_of_its_listings(snapshot, before, after):
    snapshot.run(items(*range(before)))
    snapshot.run(items(*range(after)))
    assert snapshot.feed.problem == ""
    assert (snapshot.run().closed, snapshot.feed.problem) == (before - after, "")


def test_a_large_board_that_goes_empty_is_flagged_and_waits(snapshot):
    snapshot.run(items(*range(10)))
    snapshot.run([])
    assert (snapshot.run().closed, snapshot.feed.problem) == (0, "empty")


def test_a_listing_that_its_publisher_makes_confidential_closes_at_once(snapshot):
    snapshot.run(items(1, 2))
    log = snapshot.run([item(1, hide_from_indeed_search="CONFIDENTIAL_JOB"), item(2)])
    assert (counts(log), closed()) == ({"filtered": 1, "unchanged": 1, "closed": 1}, ["Role 1"])
