import json
from datetime import timedelta

import pytest
from bson import ObjectId
from django.core.management import CommandError
from pymongo import MongoClient

from config.local import servers, startup
from importer.delivery.models import Day, Delivery
from tests.importer.delivery.rig import START, command, drop, folder


@pytest.fixture
def old(embedded):
    servers.start(startup.embedded_servers())
    with MongoClient(startup.home().mongodb_uri) as client:
        yield client["search-engine"]["crawler_scheduler_tracking"]
        client.drop_database("search-engine")


def record(name, status="processed", days_ago=0):
    at = START - timedelta(days=days_ago)
    document = {"_id": ObjectId(), "filename": name, "status": status, "started_at": at, "attempts": 1}
    ending = {"processed_at": at, "api_response": {"success": True}} if status == "processed" else {}
    return document | {"file_data": {"name": name, "city": "\u0645\u0634\u0647\u062f", "n": 2.0}} | ending


def adopt(*options):
    return json.loads(command("adopt", "--from", startup.home().mongodb_uri, "--json", *options))


def test_adopted_files_are_not_sent_again_and_the_ramp_carries_on(warm, old):
    documents = [record("a.json", days_ago=9), record("b.json", days_ago=1), record("c.json")]
    documents += [record("stuck.json", "processing", 3), record("refused.json", "failed", 3)]
    old.insert_many([*documents, {"_id": "odd"}, {"status": "processed"}])

    rehearsal = adopt("--dry-run")
    assert Delivery.objects.count() == Day.objects.count() == 0
    report = adopt("--db", "search-engine")
    assert report == rehearsal | {"dryRun": False}
    assert (report["processed"], report["failed"], report["leftInProcessing"]) == (3, 2, ["stuck.json"])
    assert len(report["skipped"]) == 2
    assert adopt()["known"] == 5
    now = warm.status()
    assert (now.day, now.quota, now.sent) == (3, 200, 1)

    for name in ("a.json", "stuck.json"):
        drop(name, content=json.dumps({"n": 2, "city": "\u0645\u0634\u0647\u062f", "name": name}, indent=4))
    drop("b.json", content="{}")
    warm.work()
    assert (warm.names, folder("processed"), folder("failed")) == (
        ["stuck.json"],
        ["a.json", "stuck.json"],
        ["b.json"],
    )
    kept = dict(Delivery.objects.current(d["filename"] for d in documents).values_list("filename", "id"))
    assert kept == {document["filename"]: str(document["_id"]) for document in documents}


def test_a_repeat_takes_what_the_old_scheduler_has_finished_since(warm, old):
    old.insert_one(record("a.json", "processing"))
    adopt()
    old.update_one({}, {"$set": {"status": "processed", "processed_at": START}})
    assert adopt()["processed"] == 1
    assert (Delivery.objects.get().status, warm.status().sent) == ("processed", 1)


def test_a_wrong_database_or_address_is_named(warm, old):
    with pytest.raises(CommandError, match="serch-engine has no collection"):
        adopt("--db", "serch-engine")
    with pytest.raises(CommandError, match="MongoDB cannot be read"):
        command("adopt", "--from", "mongodb://")
