"""A home that a release filled opens, whole, with today's code."""

import json

import pytest

from tests.feedserver import FeedServer, Reply
from tests.harness import Jobmill, eventually
from tests.publisher import indeed, item, rss
from tests.releases.history import Released

PAID = "<p>The salary for this role is €50,000 - €60,000 per year.</p>"
BOARD = [
    item(1, description="From the board"),
    item(2, title="Senior Chef", location="Berlin, Germany", description=PAID),
    item(3),
    item(4, description="As written", salary="USD 20 an hour"),
]
EMPLOYER = [item(1, id="e-1", description="From the employer"), item(5)]

FILL = """
from django.contrib.auth.models import User
from importer.feeds.models import Listing
from importer.feeds.store import curation
from scheduler.inline import run_here
from tests.actors import echo, explode

curation.set_hidden([Listing.objects.get(title="Role 3").pk], True)
curation.correct(Listing.objects.get(title="Role 4").pk, {"title": "Baker", "salary_max": "25", "description": "Mine"})
run_here(explode.message("Fail", "dead for good"))
echo.send("waiting")
echo.send_with_options(args=("later",), delay=86_400_000)
User.objects.create_user("operator", password="a long password")
"""
# Both versions run this, so it is also a program written against the release.
READ = """
import json, sys
from django.contrib.auth.models import User
from django.test import Client
from importer.delivery.models import Delivery
from importer.feeds.models import Feed, ImportLog, Listing
from scheduler.models import Task

def by_id(rows):
    return {str(row.pk): row.as_json() for row in rows}

answer = Client(SERVER_NAME="localhost").get("/api/jobs", headers={"Authorization": "Bearer %s"})
print(json.dumps(default=str, obj={
    "feeds": by_id(Feed.objects.all()),
    "logs": by_id(ImportLog.objects.all()),
    "deliveries": by_id(Delivery.objects.all()),
    "listings": {one.pk: one.as_json() | {"hidden": one.hidden, "corrected": sorted(one.feed_values)}
        for one in Listing.objects.all()},
    "tasks": {str(task.pk): {"state": task.state, "error": task.error, "runAt": task.run_at}
        for task in Task.objects.filter(actor__in=["echo", "explode"])},
    "people": {user.username: {"password": user.password} for user in User.objects.all()},
    "api": {job["_id"]: job for job in answer.json()["data"]["jobs"]},
}))
"""


@pytest.fixture
def server():
    with FeedServer() as running:
        running.serve("/board", Reply(rss(BOARD), headers={"ETag": '"a"'}))
        running.serve("/employer", Reply(indeed(EMPLOYER), headers={"ETag": '"b"'}))
        running.serve("/api/v2/website-profile", Reply('{"success": true}', 201), Reply("No", 422))
        yield running


def fill(old, server, folder):
    """Returns the secret of a token."""
    for name in ("board", "employer"):
        old.run("import_feed", server.url(f"/{name}"), "--name", name)
    old.run("shell", "-c", FILL)
    for name in ("taken.json", "refused.json"):
        (folder / name).write_text(json.dumps({"name": name}))
        old.run("delivery", "send", name, "--force", check=False)
    secret = old.run("token", "create", "reader").stdout.strip()
    old.run("mirror", "sync")
    old.run("backup", "old.dump")
    return secret


def read(jobmill, secret):
    return json.loads(jobmill.run("shell", "-v0", "-c", READ % secret).stdout)


def as_far_as(today, before):
    """Today's records, without the keys that the release did not have."""
    return {
        kind: {
            key: {name: record[name] for name in before[kind].get(key, record)}
            for key, record in records.items()
        }
        for kind, records in today.items()
    }


def listings(jobmill):
    return {one["title"]: one for one in map(json.loads, jobmill.run("export_listings").stdout.splitlines())}


@pytest.mark.servers
def test_a_released_home_and_its_backup_open_whole_and_carry_on(release, server, tmp_path):
    env = {
        "SECRET_KEY": "",
        "API_BASE_URL": server.url(""),
        "WARMUP_ENABLED": "false",
        "JITTER_MIN_SECONDS": "0",
        "JITTER_MAX_SECONDS": "0",
    }
    with Released(release, tmp_path, **env) as old, Jobmill(tmp_path, **env) as today:
        try:
            secret = fill(old, server, tmp_path)
            before = read(old, secret)
            assert {kind: len(records) for kind, records in before.items()} == {
                "feeds": 11,
                "logs": 2,
                "deliveries": 2,
                "listings": 5,
                "tasks": 3,
                "people": 1,
                "api": 4,
            }
            old.run("down")

            assert as_far_as(read(today, secret), before) == before
            carry_on(today, server)

            today.run("restore", "old.dump", "--force")
            assert as_far_as(read(today, secret), before) == before
        finally:
            today.run("down")


def carry_on(today, server):
    stored, requests = listings(today), len(server.requests)
    assert "0 of 5" in today.run("status", check=False).stdout

    # The workers run the waiting task, and derive the listings again without a fetch.
    today.run("tick")
    worker = today.worker()
    eventually(lambda: "of 5" not in today.run("status", check=False).stdout, seconds=120)
    eventually(lambda: "succeeded" in today.run("tasks", "list", "--actor", "echo", "--json").stdout)
    worker.terminate()
    worker.wait()
    chef = listings(today)["Senior Chef"]
    assert (chef["places"][0]["city"], chef["seniority"], chef["salaryMax"]) == ("Berlin", "senior", 60_000)
    assert (chef["salaryOrigin"], len(server.requests)) == ("text", requests)

    # The employer's copy never kept its fields. It gets them now, though its ETag is the same.
    logs = today.json("import_feed", "board", "employer")
    assert [(log["newJobs"], log["unchangedJobs"]) for log in logs] == [(0, 4), (0, 2)]
    assert (listings(today)["Baker"]["salaryMax"], listings(today)["Baker"]["description"]) == (
        25,
        "<p>Mine</p>",
    )
    today.run("mirror", "sync")
    today.run("mirror", "verify")
    today.run("feeds", "remove", "board")
    shared = listings(today)["Role 1"]
    assert (shared["_id"], shared["description"]) == (stored["Role 1"]["_id"], "<p>From the employer</p>")
