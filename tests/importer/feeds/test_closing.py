from datetime import timedelta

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
