import threading
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from bson import ObjectId
from django.db import connection, transaction
from django.utils import timezone

from importer.delivery.models import Delivery
from importer.feeds import history, operations
from importer.listings import corrections
from importer.listings.models import Listing
from importer.mirror import sync
from importer.mirror.models import Mark, Progress
from importer.mirror.origins import ORIGINS
from importer.mirror.target import VERSION, Target
from tests.importer.mirror.helpers import assert_catches_up, copy, deliver, mirrored_titles
from tests.listings import store
from tests.publisher import Publisher, indeed, item, items


def test_documents_have_the_shapes_of_the_api_in_bson_types(board, mongo):
    log = board.run([item(1, salary="$50,000.50 - $60,000 per year", date="2026-01-02")])
    delivery = deliver("a.json", payload='{"n": [1.5], "$set": {"a.b": null}}', response_body="ok")

    assert copy() == 3

    listing, row = mongo.jobs.find_one(), Listing.objects.get()
    assert listing.keys() == {*row.as_json(), VERSION}
    assert (listing["_id"], listing["salaryMin"], listing["salaryMax"]) == (ObjectId(row.pk), 50000.5, 60000)
    assert listing["postedDate"] == datetime.fromisoformat("2026-01-02T00:00Z")
    assert mongo.jobs.count_documents({"$text": {"$search": "role"}}) == 1
    assert mongo.importlogs.find_one(ObjectId(log.pk))["newJobs"] == 1
    tracked = mongo.crawler_scheduler_tracking.find_one(ObjectId(delivery.pk))
    assert (tracked["file_data"], tracked["api_response"]) == ({"n": [1.5], "$set": {"a.b": None}}, "ok")
    assert copy() == 0
    assert_catches_up()


def test_changes_closings_and_hidings_are_copied(board, mongo):
    board.run(items(1, 2, 3, 4))
    copy()
    board.run([item(1, title="Chef"), *items(2, 3)])
    hidden = Listing.objects.get(title="Role 2").pk
    corrections.set_hidden([hidden], True)
    assert_catches_up()
    assert mirrored_titles(mongo) == ["Chef", "Role 3", "Role 4"]

    corrections.set_hidden([hidden], False)
    assert_catches_up()
    assert "Role 2" in mirrored_titles(mongo)


def test_neither_a_withheld_listing_nor_a_bid_is_copied(mongo):
    store("Paid", bid={"cpc": 0.5})
    Listing.objects.filter(pk=store("Dropped").pk).update(withheld=True)
    assert_catches_up()
    assert [(one["title"], "bid" in one) for one in mongo.jobs.find()] == [("Paid", False)]


def test_removals_are_copied_and_a_listing_follows_its_new_source(board, server, mongo):
    board.run(items(1, 2))
    Publisher(server, "second", indeed).run(items(1))
    deliver("a.json")
    copy()
    shared = mongo.jobs.find_one({"title": "Role 1"})["_id"]

    operations.remove(board.feed)
    history.prune(timezone.now())
    Delivery.objects.all().delete()
    assert_catches_up()

    assert [(one["_id"], one["source"]) for one in mongo.jobs.find()] == [(shared, "second")]
    assert mongo.importlogs.find_one() is mongo.crawler_scheduler_tracking.find_one() is None


def test_a_name_shows_its_delivered_record_else_its_newest(mongo):
    start = timezone.now()
    shown = []
    for minute, status in enumerate(("failed", "failed", "processed", "failed")):
        deliver("a.json", status, attempts=minute, started_at=start + timedelta(minutes=minute))
        assert_catches_up()
        shown += [one["attempts"] for one in mongo.crawler_scheduler_tracking.find()]
    assert shown == [0, 1, 2, 2]


def test_the_deliveries_of_other_targets_are_neither_marked_nor_copied(mongo):
    deliver("a.json", target="partner")
    assert not Mark.objects.exists()
    assert_catches_up()
    assert mongo.crawler_scheduler_tracking.find_one() is None


def test_a_backlog_of_many_batches_is_copied_whole(board, mongo, monkeypatch):
    monkeypatch.setattr(sync, "ORIGINS", [replace(origin, batch_size=2) for origin in ORIGINS])
    board.run(items(*range(7)))
    for number in range(6):
        deliver(f"{number}.json")
    assert max(sync.sync()) <= 6
    assert (mongo.jobs.count_documents({}), mongo.crawler_scheduler_tracking.count_documents({})) == (7, 6)


def test_a_change_is_marked_in_its_own_transaction(mongo):
    with transaction.atomic():
        deliver("a.json")
        assert Mark.objects.get().key == "a.json"
        transaction.set_rollback(True)
    assert not Mark.objects.exists()


@pytest.mark.parametrize("synced_before", [True, False])
def test_a_change_that_commits_late_is_not_skipped(mongo, synced_before):
    written, release = threading.Event(), threading.Event()

    def slow_writer():
        with transaction.atomic():
            deliver("slow.json")
            written.set()
            release.wait(45)
        connection.close()

    if synced_before:
        copy()
    writer = threading.Thread(target=slow_writer)
    writer.start()
    written.wait(45)
    deliver("quick.json")
    assert copy() == 1
    release.set()
    writer.join()
    assert copy() == 1
    assert_catches_up()


@pytest.mark.parametrize("stale", [{"title": "Old"}, {"source": "old"}, None])
@pytest.mark.parametrize("looked_first", [False, True])
def test_an_older_version_never_overwrites_a_newer_one(board, mongo, monkeypatch, stale, looked_first):
    board.run(items(1))
    copy()
    target, key = Target(mongo, ORIGINS[0]), Listing.objects.get().pk
    old_version = Progress.objects.get(pk="jobs").version
    document, seen = target.origin.read([key])[key], target.find([key])
    board.run([item(1, title="New")])
    copy()

    if looked_first:
        monkeypatch.setattr(target, "find", lambda *arguments: seen)
    target.write({key: stale and document | stale}, old_version)

    assert [(one["title"], one["source"]) for one in mongo.jobs.find()] == [("New", "board")]


def test_each_write_names_the_shard_key_and_none_changes_it(board, server, mongo):
    board.run(items(1, 2))
    Publisher(server, "second", indeed).run(items(1))
    copy()
    mongo.command("profile", 2)
    try:
        board.run([item(1), item(2, title="Chef")])
        copy()
        operations.remove(board.feed)
        copy()
    finally:
        mongo.command("profile", 0)

    writes = mongo.system.profile.find({"ns": mongo.jobs.full_name, "op": {"$in": ["update", "remove"]}})
    sources = [
        (write["command"]["q"]["source"], write["command"].get("u", {}).get("source")) for write in writes
    ]
    assert sources == [("board", "board"), ("board", None), ("board", None)]
