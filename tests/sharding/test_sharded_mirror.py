"""The mirror behind a real mongos, with `jobs` on two shards."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from bson import MinKey
from django.core.management import CommandError, call_command

from config.local.programs import installed_programs
from importer.feeds import operations
from importer.mirror.status import mirror_status
from importer.mirror.sync import MirrorError
from tests.feedserver import FeedServer
from tests.harness import eventually
from tests.importer.mirror.helpers import assert_catches_up, copy, deliver
from tests.publisher import Publisher, indeed, item, items
from tests.sharding.cluster import OTHER, PRIMARY, sharded_cluster

pytestmark = pytest.mark.infrastructure


@pytest.fixture(scope="module")
def cluster(embedded, tmp_path_factory):
    programs = installed_programs(embedded["mongodb"].cache, "mongos")
    with sharded_cluster(programs, tmp_path_factory.mktemp("shards")) as running:
        yield running


@pytest.fixture
def jobs(cluster, settings, transactional_db, redis):
    """The collection in a new database, through the mongos."""
    settings.MONGODB_URI, settings.MONGODB_DB = cluster.uri, f"test-{secrets.token_hex(4)}"
    settings.EMBEDDED_MONGODB, settings.MONGODB_TIMEOUT_SECONDS = False, 120
    cluster.router.admin.command("enableSharding", settings.MONGODB_DB, primaryShard=PRIMARY)
    return cluster.router[settings.MONGODB_DB].jobs


@pytest.fixture
def boards(jobs):
    """`north` has jobs 1 to 3, and `south` has 3 and 4. The shared one's source is `north`."""
    with FeedServer() as server:
        north, south = Publisher(server, "north", indeed), Publisher(server, "south", indeed)
        north.run(items(1, 2, 3))
        south.run(items(3, 4))
        yield north, south


@pytest.fixture
def mirror(capsys):
    def run(*arguments):
        capsys.readouterr()
        call_command("mirror", *arguments)
        return capsys.readouterr().out

    return run


def move(jobs, first_source, shard, *, wait_for_cleanup=True):
    """Move the sources from this one to the end of its chunk."""
    start = {"source": first_source, "_id": MinKey()}
    jobs.database.client.admin.command(
        "moveRange", jobs.full_name, min=start, toShard=shard, waitForDelete=wait_for_cleanup
    )


def stored(cluster, jobs):
    """The titles that each shard really stores, orphans included."""
    return {
        name: sorted(one["title"] for one in shard[jobs.database.name].jobs.find())
        for name, shard in cluster.shards.items()
    }


@contextmanager
def failpoint(shard, name, **data):
    entered = shard.admin.command("configureFailPoint", name, mode="alwaysOn", data=data)["count"]
    try:
        yield lambda: shard.admin.command(
            "waitForFailPoint", name, timesEntered=entered + 1, maxTimeMS=120_000
        )
    finally:
        shard.admin.command("configureFailPoint", name, mode="off")


def test_a_filled_collection_is_sharded_once_and_nothing_is_copied_again(cluster, boards, jobs, mirror):
    deliver("a.json")
    copy()
    assert "would be sharded by source and _id" in mirror("shard", "--dry-run")
    assert "is now sharded by source and _id" in mirror("shard")
    with failpoint(cluster.shards[PRIMARY], "suspendRangeDeletion"):
        move(jobs, "south", OTHER, wait_for_cleanup=False)
        report = json.loads(mirror("shard", "--json"))

    assert report == {
        "sharded": True,
        "changed": False,
        "key": {"source": 1, "_id": 1},
        "documents": {PRIMARY: 3, OTHER: 1},
    }
    assert copy() == 0
    assert mirror("verify") == "MongoDB matches PostgreSQL.\n"
    assert jobs.count_documents({"$text": {"$search": "role"}}) == 4


def test_a_listing_whose_source_changes_moves_to_that_sources_shard(cluster, boards, jobs, mirror):
    mirror("shard")
    move(jobs, "south", OTHER)
    assert_catches_up()
    assert stored(cluster, jobs) == {PRIMARY: ["Role 1", "Role 2", "Role 3"], OTHER: ["Role 4"]}
    shared = jobs.find_one({"title": "Role 3"})["_id"]

    operations.remove(boards[0].feed)
    assert_catches_up()

    assert stored(cluster, jobs) == {PRIMARY: [], OTHER: ["Role 3", "Role 4"]}
    assert jobs.find_one({"_id": shared})["source"] == "south"


def test_what_changes_during_a_migration_arrives_and_orphans_are_no_difference(cluster, boards, jobs, mirror):
    copy()
    mirror("shard")
    donor = cluster.shards[PRIMARY]
    with ThreadPoolExecutor() as pool, failpoint(donor, "suspendRangeDeletion"):
        # At this step the chunk has been cloned, and its old shard still takes the writes.
        with failpoint(donor, "moveChunkHangAtStep4") as wait_until_hit:
            moving = pool.submit(move, jobs, "south", OTHER, wait_for_cleanup=False)
            wait_until_hit()
            boards[1].run([item(3), item(4, title="Chef"), item(5)])
            operations.remove(boards[0].feed)
            assert_catches_up()
        moving.result()
        assert list(stored(cluster, jobs).values()) == [["Chef", "Role 3", "Role 5"]] * 2
        assert mirror("verify") == "MongoDB matches PostgreSQL.\n"

    jobs.update_one({"source": "south", "title": "Chef"}, {"$set": {"title": "Edited"}})
    with pytest.raises(CommandError, match="Documents that differ: 1"):
        mirror("verify")
    mirror("rebuild")
    assert mirror("verify") == "MongoDB matches PostgreSQL.\n"


def test_a_listing_that_moves_onto_its_own_orphan_is_reported_until_that_is_gone(
    cluster, boards, jobs, mirror
):
    copy()
    mirror("shard")
    jobs.database.client.admin.command("split", jobs.full_name, middle={"source": "south", "_id": MinKey()})
    with failpoint(cluster.shards[PRIMARY], "suspendRangeDeletion"):
        move(jobs, "north", OTHER, wait_for_cleanup=False)
        operations.remove(boards[0].feed)
        copy()
        jobs.delete_many({"title": "Role 3"})  # No write through a mongos reaches an orphan.
        assert "Role 3" in stored(cluster, jobs)[PRIMARY]
        [rejection] = mirror_status().rejections
        assert "duplicate key" in rejection.reason
    eventually(lambda: stored(cluster, jobs)[PRIMARY] == ["Role 4"])
    mirror("sync")
    assert mirror("verify") == "MongoDB matches PostgreSQL.\n"


def test_a_shard_that_fails_a_write_is_an_outage_and_rejects_nothing(cluster, boards, jobs, mirror):
    mirror("shard")
    move(jobs, "south", OTHER)
    copy()
    operations.remove(boards[0].feed)
    no_primary = {"errorCode": 133, "failInternalCommands": True, "namespace": jobs.full_name}

    with failpoint(cluster.shards[PRIMARY], "failCommand", failCommands=["delete"], **no_primary):
        with pytest.raises(MirrorError):
            copy()
        assert (mirror_status().rejected, jobs.count_documents({"title": "Role 3"})) == (0, 1)
    assert_catches_up()


@pytest.mark.parametrize("key", [{"source": 1}, {"source": "hashed"}])
def test_a_key_of_the_users_own_is_kept(boards, jobs, mirror, key):
    jobs.database.client.admin.command("shardCollection", jobs.full_name, key=key)
    assert "is already sharded by source." in mirror("shard")
    copy()
    operations.remove(boards[0].feed)
    assert_catches_up()


def test_a_key_that_the_mirror_cannot_serve_is_refused(jobs, mirror):
    jobs.database.client.admin.command("shardCollection", jobs.full_name, key={"company": 1})
    with pytest.raises(CommandError, match="jobs is sharded by company"):
        mirror("shard")
