from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from importer.delivery.adoption import adopt
from importer.delivery.models import Delivery
from importer.mirror.actors import check_mirror
from importer.mirror.models import Rejection
from importer.mirror.status import mirror_status
from tests.harness import work_off
from tests.importer.mirror.helpers import assert_catches_up, copy, deliver, mirrored_titles
from tests.publisher import items

UNSTORABLE = {
    "huge-number.json": f'{{"n": {2**64}}}',
    "nul-in-key.json": r'{"a\u0000": 1}',
    "surrogate.json": r'{"a": "\ud800"}',
    "deep.json": "[" * 190 + "]" * 190,
    "deeper.json": "[" * 300 + "]" * 300,
    "large.json": f'"{"x" * 17_000_000}"',
}


def test_a_file_that_mongodb_cannot_hold_is_reported_and_blocks_no_other(mongo):
    deliver("first.json")
    for name, payload in UNSTORABLE.items():
        deliver(name, payload=payload)
    deliver("last.json")

    copy()

    assert mongo.crawler_scheduler_tracking.distinct("filename") == ["first.json", "last.json"]
    status = mirror_status()
    assert (status.due, status.last_error) == (0, None)
    assert {one.key for one in status.rejections if one.reason} == set(UNSTORABLE)

    Delivery.objects.filter(filename__in=UNSTORABLE).delete()
    assert_catches_up()


def test_a_rejected_listing_is_copied_by_itself_once_mongodb_takes_it(board, mongo, capsys):
    copy()
    mongo.command("collMod", "jobs", validator={"title": {"$ne": "Role 2"}})
    try:
        board.run(items(1, 2, 3))
        with pytest.raises(CommandError, match="rejected: 1"):
            call_command("mirror", "sync")
    finally:
        mongo.command("collMod", "jobs", validator={})
    assert "Document failed validation" in capsys.readouterr().out
    assert mirrored_titles(mongo) == ["Role 1", "Role 3"]

    Rejection.objects.update(rejected_at=timezone.now() - timedelta(hours=1))
    check_mirror()
    work_off()
    assert (len(mirrored_titles(mongo)), mirror_status().rejected) == (3, 0)


def test_another_programs_record_of_the_same_name_is_left_alone(mongo):
    theirs = {"_id": "theirs", "filename": "a.json"}
    mongo.crawler_scheduler_tracking.insert_one(theirs)
    deliver("a.json")
    copy()
    assert "did not write" in mirror_status().rejections[0].reason

    Delivery.objects.all().delete()
    assert_catches_up()
    assert list(mongo.crawler_scheduler_tracking.find()) == [theirs]


def test_an_adopted_record_is_taken_over_in_place(mongo, settings):
    record = {
        "filename": "a.json",
        "status": "processed",
        "file_data": {"a": 1},
        "started_at": timezone.now(),
    }
    theirs = mongo.crawler_scheduler_tracking.insert_one(record).inserted_id
    assert adopt(settings.MONGODB_URI, settings.MONGODB_DB, dry_run=False).processed == 1

    assert_catches_up()
    assert mongo.crawler_scheduler_tracking.distinct("_id") == [theirs]
