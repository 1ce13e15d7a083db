"""What an operator does to a listing reaches MongoDB."""

import pytest
from pymongo import MongoClient

from config.local import servers, startup
from importer.listings.models import Listing
from scheduler.models import Worker
from tests.dashboard.admin.conftest import Visitor
from tests.dashboard.admin.records import imported_feed
from tests.harness import work_off


@pytest.fixture
def jobs(embedded, transactional_db, settings):
    settings.MONGODB_URI, settings.EMBEDDED_MONGODB = startup.home().mongodb_uri, False
    servers.start([embedded["mongodb"]])
    with MongoClient(settings.MONGODB_URI, serverMonitoringMode="poll") as client:
        database = client[settings.MONGODB_DB]
        for name in database.list_collection_names():
            database[name].delete_many({})
        yield database.jobs


def test_hiding_and_correcting_and_their_undoing_reach_the_mirror_by_themselves(jobs, server):
    def mirrored():
        work_off(ignore_delays=True)
        return sorted(job["title"] for job in jobs.find())

    # Followers are woken only while a worker is alive.
    Worker.objects.create(name="w", host="here", pid=1, threads=1, seen_at="2999-01-01T00:00Z")
    root = Visitor("Root")
    imported_feed(server, "town", "Baker", "Smith")
    baker, smith = Listing.objects.order_by("title")
    assert mirrored() == ["Baker", "Smith"]

    root.act("hide", smith.pk)
    correct = f"/admin/feeds/listing/{baker.pk}/correct/"
    root.post(correct, root.form(correct) | {"title": "Head baker"})
    assert mirrored() == ["Head baker"]

    root.act("unhide", smith.pk)
    root.act("drop_corrections", baker.pk)
    assert mirrored() == ["Baker", "Smith"]
