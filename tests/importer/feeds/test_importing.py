import json
from unittest.mock import Mock

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from importer.feeds import history, operations
from importer.feeds.importing import intake
from importer.feeds.models import ImportLog
from importer.listings.models import Listing
from scheduler.errors import Cancelled
from tests.feedserver import Raw, Reply
from tests.publisher import counts, item, items, rss, titles


def row_versions():
    with connection.cursor() as cursor:
        cursor.execute("SELECT xmin::text FROM feeds_listing UNION ALL SELECT xmin::text FROM feeds_copy")
        return sorted(cursor.fetchall())


def test_a_first_import_stores_the_listings_and_a_log(window):
    log = window.run([item(1, description="<p>Hi<script>x()</script></p>"), item(2)]).as_json()

    assert (log["status"], log["totalFetched"], log["totalImported"], log["newJobs"]) == ("success", 2, 2, 2)
    listing = Listing.objects.get(title="Role 1").as_json()
    assert listing["description"] == "<p>Hi</p>"
    assert (listing["source"], listing["sources"], listing["isActive"]) == ("window", ["window"], True)
    assert listing["company"] is listing["postedDate"] is listing["salaryCurrency"] is None
    assert window.feed.open_listings == 2


def test_an_unchanged_feed_writes_no_listing(window):
    window.run(items(1, 2, 3))
    before = row_versions()

    assert counts(window.run(items(3, 1, 2))) == {"unchanged": 3}
    assert row_versions() == before


def test_a_changed_item_keeps_its_id_and_takes_a_later_sequence(window):
    window.run(items(1, 2))
    before = Listing.objects.get(title="Role 1")

    assert counts(window.run([item(1, title="Chef"), item(2)])) == {"updated": 1, "unchanged": 1}
    after = Listing.objects.latest("sequence")
    assert (after.pk, after.title, after.created_at) == (before.pk, "Chef", before.created_at)
    assert after.updated_at > before.updated_at


def test_a_change_that_no_field_shows_is_no_update(window):
    window.run([item(1, description="<p>Hi</p>")])
    assert counts(window.run([item(1, description='<p onclick="x()">Hi</p>')])) == {"unchanged": 1}


def test_a_repeated_key_is_a_duplicate_and_a_shared_link_is_not(window):
    log = window.run([item(1), item(1), item(1, id="another")])
    assert counts(log) == {"new": 2, "duplicate": 1}


def test_bad_items_are_all_counted_and_fail_no_other(window):
    log = window.run([*(item(n, title="") for n in range(120)), item("good")])

    assert (log.status, counts(log)) == ("partial", {"new": 1, "failed": 120})
    assert len(log.failed_details) == history.MOST_FAILURE_DETAILS
    assert log.failed_details[0]["sourceId"] == "id-0"
    assert "title" in log.failed_details[0]["reason"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("<!doctype html><html><body>Log in</body></html>"), "HTML"),
        (Reply(""), "empty"),
        (Reply(rss(items(1, 2))[:-40]), "cut short"),
        (Raw([b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<rss>"]), "cut short"),
        (Reply(status=404), "404"),
        (Reply(rss([item(1, title="")])), "None of the feed's items"),
    ],
)
def test_a_broken_answer_is_a_failed_import_that_names_the_cause(window, reply, cause):
    window.answer(reply)
    log = window.run()
    assert log.status == "failed"
    assert cause in log.error_message


def test_not_modified_repeats_the_last_import(window, server):
    window.run(items(1, 2), ETag='"a"')
    log = window.run()

    assert server.requests[-1].headers["If-None-Match"] == '"a"'
    assert (log.status, log.not_modified, log.total_fetched, log.unchanged) == ("success", True, 2, 2)


def test_validators_are_not_kept_from_an_import_that_broke_off(window, server, monkeypatch):
    window.run(items(1), ETag='"a"')
    window.answer(Reply(rss(items(*range(2000)))[:-30], headers={"ETag": '"b"'}))
    monkeypatch.setattr(intake, "BATCH", 200)
    assert window.run().status == "failed"

    assert window.run(items(*range(2000)), ETag='"b"').total_fetched == 2000
    assert "If-None-Match" not in server.requests[-1].headers
    assert Listing.objects.count() == 2000


def test_a_changed_setting_reads_every_item_again_whatever_the_etag(window):
    window.run(items(1), ETag='"a"')
    window.change(default_company="Fjord AS")

    assert counts(window.run()) == {"updated": 1}
    assert titles(company="Fjord AS") == ["Role 1"]


def test_secrets_reach_the_server_and_no_log(window, server, caplog):
    url = server.serve("/private", Reply("key s3cret-key and t0ken-value refused", status=403))
    window.change(url=f"{url}?api_key=s3cret-key", headers={"Authorization": "Bearer t0ken-value"})
    log = window.run()

    assert server.requests[-1].headers["Authorization"] == "Bearer t0ken-value"
    shown = json.dumps([log.as_json(), window.feed.as_json(), caplog.text], default=str)
    assert "403" in shown
    assert "s3cret-key" not in shown
    assert "t0ken-value" not in shown


def test_pruning_logs_keeps_the_totals(window, wait):
    window.run(items(1, 2))
    window.run(items(3))
    before = history.totals_by_source()
    wait(days=400)

    assert history.prune(timezone.now()) == 2
    assert not ImportLog.objects.exists()
    assert history.totals_by_source() == before
    assert (before["window"]["imports"], before["window"]["new"]) == (2, 3)


TEXT = st.text(st.characters(codec="utf-8") | st.sampled_from('<>&"\\\x00\x1e\n'), max_size=12)
ITEMS = st.lists(
    st.fixed_dictionaries(
        {"title": TEXT},
        optional={
            "id": st.sampled_from(["", "1", "2", "http://a.example/1", "https://a.example/1"]),
            "link": st.sampled_from(["", "/1", "https://a.example/1?utm_source=x", "https://a.example/1"]),
            "description": TEXT,
            "location": TEXT,
            "pubDate": st.sampled_from(["soon", "Mon, 05 Jan 2026 10:00:00 EDT", "9999-12-31"]),
        },
    ),
    max_size=6,
)


def test_a_second_import_of_anything_changes_nothing(publisher):
    @settings(max_examples=30)
    @given(ITEMS, ITEMS)
    def check(earlier, listed):
        board = publisher()
        try:
            board.run(earlier)
            first = board.run(listed)
            stored = list(Listing.objects.order_by("pk").values())
            second = board.run()
            assert list(Listing.objects.order_by("pk").values()) == stored
            assert (second.new, second.updated, second.closed) == (0, 0, 0)
            assert first.total_fetched == second.total_fetched
        finally:
            operations.remove(board.feed)

    check()


@pytest.mark.parametrize("text", ["$$); SELECT 1; --", r"\$$ \\$ \u0024", "'); %s %(rows)s \"", "$5$ é 😀"])
def test_text_that_looks_like_sql_is_stored_as_it_is(window, text):
    window.run([item(1, title=text)])
    assert titles() == [text]

    window.run([item(1, title=text * 2)])
    assert titles() == [text * 2]


def test_a_long_feed_is_counted_whole_however_its_changes_are_spread(window, monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 60)
    too_deep = item(7, description="<div>" * 2000)
    listed = [too_deep if number == 7 else item(number, description=f"<p>{number}") for number in range(900)]
    assert counts(window.run(listed)) == {"new": 899, "failed": 1}
    assert Listing.objects.get(title="Role 899").description == "<p>899</p>"

    for number in (0, 450, 899):
        listed[number] = item(number, title="Chef")
    assert counts(window.run(listed)) == {"updated": 3, "unchanged": 896, "failed": 1}


def test_a_cancelled_import_keeps_and_counts_what_it_stored(window, monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 10)
    monkeypatch.setattr(intake, "report_progress", Mock(side_effect=Cancelled))

    assert window.run(items(*range(50))).status == "failed"
    assert Listing.objects.count() == window.feed.open_listings == 10
