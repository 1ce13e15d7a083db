import time
from collections import defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone

from config.local import servers
from importer.delivery.models import Delivery
from importer.listings.models import Listing
from importer.listings.store.lock import listings_changed
from importer.mirror import backlog
from importer.mirror.actors import check_mirror
from importer.mirror.models import Mark, Progress
from importer.mirror.origins import ORIGINS
from importer.mirror.status import mirror_status
from importer.mirror.sync import MirrorError, step, sync
from importer.mirror.target import Target
from importer.mirror.verify import differences
from scheduler.models import Attempt, Task, Worker
from tests.harness import eventually, work_off
from tests.importer.mirror.helpers import assert_catches_up, copy, deliver
from tests.publisher import items

SYNCS = Task.objects.filter(actor="sync_mirror")


def test_mongodb_killed_in_the_middle_of_an_import(board, mongo, mongod, jobmill, settings):
    jobmill.env |= {"MONGODB_URI": settings.MONGODB_URI, "MONGODB_TIMEOUT_SECONDS": "3"}
    jobmill.worker("--queues", "system")
    eventually(Worker.objects.live().exists)
    stored_at_kill = []

    def kill_once_copying(**signal):
        if not stored_at_kill:
            eventually(mongo.jobs.find_one)
            mongod.pidfile.process().kill()
            stored_at_kill.append(Listing.objects.count())

    listings_changed.connect(kill_once_copying)
    log = board.run(items(*range(2500)))
    listings_changed.disconnect(kill_once_copying)
    deliver("a.json")

    assert (log.status, log.new) == ("success", 2500)
    assert 0 < stored_at_kill[0] < 2500
    assert "MongoDB (MONGODB_URI) failed" in eventually(lambda: mirror_status().last_error)
    assert mirror_status().due >= 2500 - stored_at_kill[0]

    servers.start([mongod])
    eventually(
        lambda: SYNCS.filter(state="SCHEDULED").update(run_at=timezone.now()) or not mirror_status().due
    )
    eventually(lambda: SYNCS.get().state == "SUCCEEDED", seconds=180)
    assert jobmill.run("mirror", "verify").stdout == "MongoDB matches PostgreSQL.\n"
    assert (mongo.jobs.count_documents({}), mirror_status().summary()) == (2500, "up to date")


def test_a_frozen_mongodb_costs_one_timeout_and_no_full_copy(board, mongod, settings):
    board.run(items(1))
    copy()
    started = dict(Progress.objects.values_list("pk", "started_at"))
    for number in range(30):
        deliver(f"{number}.json")
    batches = sync()
    next(batches)
    patience, settings.MONGODB_TIMEOUT_SECONDS = settings.MONGODB_TIMEOUT_SECONDS, 0.2
    mongod.pidfile.process().suspend()
    try:
        assert next(batches) == 0
        assert board.run(items(1, 2)).new == 1
    finally:
        mongod.pidfile.process().resume()
    with pytest.raises(MirrorError, match="time"):
        next(batches)

    settings.MONGODB_TIMEOUT_SECONDS = patience
    assert_catches_up()
    assert dict(Progress.objects.values_list("pk", "started_at")) == started


def test_an_outage_keeps_one_task_and_no_attempts(board, settings):
    settings.MONGODB_URI = "mongodb://%2Fnonexistent%2Fmongodb.sock"
    settings.MONGODB_TIMEOUT_SECONDS = 0.1
    Worker.objects.create(name="live", pid=1, threads=1)
    for number in range(2):
        board.run(items(number))
        deliver(f"{number}.json")
        check_mirror()
        work_off(ignore_delays=True, limit=1)

    assert (SYNCS.get().state, SYNCS.get().progress_text) == ("SCHEDULED", mirror_status().last_error)
    assert not Attempt.objects.filter(task__in=SYNCS).exists()


def test_marks_do_not_pile_up_while_it_is_off_and_it_catches_up_when_switched_on(board, mongo, settings):
    deliver("removed.json")
    copy()
    uri, settings.MONGODB_URI = settings.MONGODB_URI, ""
    Worker.objects.create(name="live", pid=1, threads=1)
    board.run(items(1))
    deliver("kept.json")
    Delivery.objects.filter(filename="removed.json").delete()
    Mark.objects.update(marked_at=timezone.now() - backlog.LONGEST_MARK_AGE)
    check_mirror()
    assert (Mark.objects.count(), SYNCS.count()) == (2, 0)

    settings.MONGODB_URI = uri
    check_mirror()
    work_off()
    assert list(differences()) == []
    assert mongo.crawler_scheduler_tracking.distinct("filename") == ["kept.json"]


def test_an_idle_mirror_makes_a_task_only_now_and_then(mongo):
    copy()
    check_mirror()
    assert not SYNCS.exists()

    Progress.objects.update(reached_at=timezone.now() - timedelta(hours=1))
    check_mirror()
    assert SYNCS.count() == 1


def test_the_task_stays_until_a_delivery_under_way_has_ended(mongo):
    Worker.objects.create(name="live", pid=1, threads=1)
    deliver("a.json", "processing", stored_as=None, token="0" * 32)
    work_off(limit=1)
    assert mongo.crawler_scheduler_tracking.find_one()["status"] == "processing"

    Delivery.objects.update(status="processed", token=None)
    work_off(ignore_delays=True)
    assert (mongo.crawler_scheduler_tracking.find_one()["status"], SYNCS.get().state) == (
        "processed",
        "SUCCEEDED",
    )


def test_a_process_that_wakes_after_its_deadline_writes_nothing(board, mongo, settings, monkeypatch):
    copy()
    board.run(items(1))
    settings.MONGODB_TIMEOUT_SECONDS = 0.5
    monkeypatch.setattr(Target, "find", lambda *arguments: time.sleep(0.6) or defaultdict(list))

    assert step(Target(mongo, ORIGINS[0])).error
    assert (mongo.jobs.find_one(), mirror_status().due) == (None, 2)
