from datetime import timedelta

import pytest
from django.utils import timezone

from importer.feeds.warnings import feed_warnings
from tests.feedserver import Reply
from tests.publisher import counts, items, titles


def warnings():
    return [(warning.feed.name, warning.title) for warning in feed_warnings(timezone.now())]


@pytest.mark.parametrize(("status", "days"), [(410, 1), (404, 7), (403, 30), (503, 30)])
@pytest.mark.parametrize("kind", ["window", "snapshot"])
def test_a_failing_feed_closes_its_listings_after_a_stated_time_and_reopens_them(
    kind, status, days, wait, window, snapshot
):
    board = window if kind == "window" else snapshot
    board.run(items(1, 2), ETag='"a"')
    board.answer(Reply(status=status))
    board.run()
    assert f"{timezone.now() + timedelta(days=days):%Y-%m-%d}" in feed_warnings(timezone.now())[0].cause

    wait(days=days, hours=-1)
    assert board.run().closed == 0
    assert board.feed.next_import_at <= board.feed.closes_at
    wait(hours=2)
    assert (board.run().closed, titles(is_active=True), board.feed.open_listings) == (2, [], 0)

    assert counts(board.run(items(1, 2), ETag='"a"')) == {"updated": 2}
    assert (titles(is_active=False), warnings()) == ([], [])


def test_the_time_counts_from_the_first_of_an_unbroken_run_of_404s(snapshot, wait):
    snapshot.run(items(1))
    for status in (404, 503, 404, 404):
        snapshot.answer(Reply(status=status))
        snapshot.run()
        wait(days=4)
    assert titles(is_active=True) == ["Role 1"]
    assert (snapshot.run().closed, warnings()) == (1, [("snapshot", "No longer exists")])


def test_a_paused_feed_with_open_listings_is_pointed_out(snapshot, wait):
    snapshot.run(items(1))
    assert warnings() == []
    wait(days=8)
    assert warnings() == [("snapshot", "Is paused with open listings")]


def test_a_feed_that_has_never_had_a_listing_is_pointed_out(snapshot):
    snapshot.run([], ETag='"a"')
    snapshot.run()
    assert warnings() == [("snapshot", "Has never had a listing")]
    snapshot.run(items(1))
    assert warnings() == []
