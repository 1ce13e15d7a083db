import json

import pytest
from bson import ObjectId
from django.core.management import CommandError, call_command

from importer.listings.models import Listing
from importer.mirror.models import Collection, Progress
from importer.mirror.status import mirror_status
from importer.mirror.sync import MirrorError
from importer.mirror.target import RECEIPTS, VERSION
from tests.importer.mirror.helpers import assert_catches_up, copy, deliver, mirrored_titles
from tests.publisher import items


def test_verify_names_each_difference_and_rebuild_repairs_only_jobmills_own(board, mongo, capsys):
    board.run(items(1, 2, 3))
    deliver("a.json")
    theirs = {"_id": 1, "title": "Theirs", "source": "board", "filename": "theirs.json"}
    for name in Collection.values:
        mongo[name].insert_one(theirs)
    copy()
    mongo.jobs.delete_one({"title": "Role 1"})
    mongo.jobs.replace_one(
        {"title": "Role 2"}, mongo.jobs.find_one({"title": "Role 2"}, {VERSION: 0, "link": 0})
    )
    mongo.jobs.insert_one({"_id": ObjectId(), VERSION: 2**60})
    mongo.importlogs.update_one({"newJobs": 3}, {"$set": {"newJobs": 0, "extra": None}})
    mongo.crawler_scheduler_tracking.update_one({"filename": "a.json"}, {"$set": {"file_data.a": 2}})

    with pytest.raises(CommandError, match=r"differ: 5\. `jobmill mirror rebuild`"):
        call_command("mirror", "verify", "--json")
    assert sorted(json.loads(line)["problem"] for line in capsys.readouterr().out.splitlines()) == [
        "differs in extra, newJobs",
        "differs in file_data",
        "differs in link",
        "is missing",
        "should have been removed",
    ]

    call_command("mirror", "rebuild")
    call_command("mirror", "verify")
    assert capsys.readouterr().out == "Changes copied: 5.\nMongoDB matches PostgreSQL.\n"
    assert [mongo[name].find_one(1) for name in Collection.values] == [theirs] * 3


def test_verify_tells_a_lag_from_damage(board):
    board.run(items(1))
    with pytest.raises(CommandError, match="still due: 2"):
        call_command("mirror", "verify")


def test_dropped_collections_come_back_with_their_indexes(board, mongo):
    board.run(items(1))
    deliver("a.json")
    copy()
    for name in Collection.values:
        mongo.drop_collection(name)
    mongo.jobs.create_index([("title", "text"), ("company", "text")], name="the user's own")

    assert_catches_up()

    indexes = {name: mongo[name].index_information() for name in Collection.values}
    assert {"company_1", "source_1", "category_1", "link_1", "externalId_1"} < indexes["jobs"].keys()
    assert {"source_1", "timestamp_1", "status_1"} < indexes["importlogs"].keys()
    assert indexes["crawler_scheduler_tracking"]["filename_1"]["unique"]
    mongo.drop_collection("jobs")


def test_mongodb_restored_from_a_backup_catches_up(board, mongo):
    board.run(items(1))
    copy()
    backup = list(mongo[RECEIPTS].find())
    board.run(items(1, 2))
    copy()
    mongo.jobs.delete_one({"title": "Role 2"})
    mongo[RECEIPTS].delete_many({})
    mongo[RECEIPTS].insert_many(backup)

    assert_catches_up()
    assert mirrored_titles(mongo) == ["Role 1", "Role 2"]


def test_documents_of_an_earlier_release_gain_the_new_fields(board, mongo):
    board.run(items(1))
    copy()
    mongo.jobs.update_many({}, {"$unset": {"places": 1}})
    mongo[RECEIPTS].update_many({}, {"$unset": {"fields": 1}})
    started = Progress.objects.get(pk=Collection.IMPORT_LOGS).started_at

    assert_catches_up()
    assert "places" in mongo.jobs.find_one()
    assert Progress.objects.get(pk=Collection.IMPORT_LOGS).started_at == started


def test_postgresql_restored_from_a_backup_is_followed(board, mongo):
    board.run(items(1))
    copy()
    backup = Progress.objects.get(pk=Collection.LISTINGS)
    board.run(items(1, 2))
    copy()
    Listing.objects.get(title="Role 2").copies.all().delete()
    Listing.objects.filter(title="Role 2").delete()
    backup.save()

    assert_catches_up()
    assert mirrored_titles(mongo) == ["Role 1"]


def test_a_collection_that_cannot_be_written_holds_up_no_other(board, mongo):
    mongo.drop_collection("importlogs")
    mongo.create_collection("importlogs", viewOn="elsewhere", pipeline=[])
    board.run(items(1))
    try:
        with pytest.raises(MirrorError, match="view"):
            copy()
    finally:
        mongo.drop_collection("importlogs")
    assert (mirrored_titles(mongo), mirror_status().due) == (["Role 1"], 1)
    assert_catches_up()


@pytest.mark.parametrize(
    ("uri", "message"),
    [("", "The mirror is off"), ("mongodb://me:secret@127.0.0.1:port", "MONGODB_URI is wrong")],
)
@pytest.mark.parametrize("subcommand", ["sync", "verify", "rebuild"])
def test_a_wrong_setting_is_named(db, settings, subcommand, uri, message):
    settings.MONGODB_URI = uri
    with pytest.raises(CommandError, match=message) as raised:
        call_command("mirror", subcommand)
    assert "secret" not in str(raised.value)


def test_a_server_that_is_no_cluster_cannot_be_sharded(mongo):
    with pytest.raises(CommandError, match="not a sharded cluster"):
        call_command("mirror", "shard")
