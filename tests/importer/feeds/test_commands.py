import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from scheduler.models import Task
from tests.feedserver import Reply
from tests.harness import work_off
from tests.publisher import items, rss, titles

pytestmark = pytest.mark.usefixtures("transactional_db", "redis")


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def test_import_feed_stores_a_new_file_as_a_paused_feed(tmp_path):
    path = tmp_path / "My Board.xml"
    path.write_text(rss(items(1, 2)))

    first = json.loads(run("import_feed", path, "--json"))
    again = json.loads(run("import_feed", "my-board", "--json"))

    assert (first["source"], first["newJobs"], again["unchangedJobs"]) == ("my-board", 2, 2)
    assert Feed.objects.get().paused


def test_import_feed_goes_on_after_a_source_that_fails(server):
    bad, good = server.serve("/bad", Reply(status=404)), server.serve("/good", rss(items(1)))
    with pytest.raises(CommandError, match=r"(?s)no file nowhere.*404"):
        run("import_feed", "nowhere", bad, good)
    assert titles() == ["Role 1"]


def test_a_feed_is_added_edited_paused_resumed_and_removed(server):
    url = server.serve("/feed", rss(items(1)))
    run("feeds", "add", url, "--name", "board", "--header", "X-Key: s3cret")
    work_off()
    assert (titles(), server.requests[0].headers["X-Key"]) == (["Role 1"], "s3cret")
    assert Feed.objects.get().interval == timedelta(hours=1)

    run("feeds", "edit", "board", "--interval", "30m")
    run("feeds", "pause", "board")
    listed = run("feeds", "list", "--json")
    assert (json.loads(listed)["intervalSeconds"], json.loads(listed)["paused"]) == (1800, True)
    assert "s3cret" not in listed + run("feeds", "list")

    assert run("feeds", "resume", "--all") == "Resumed 1 feed.\n"
    run("feeds", "run", "board")
    run("feeds", "remove", "board")
    assert (Feed.objects.count(), titles()) == (0, [])
    assert not Task.objects.filter(actor="import_feed", state="ENQUEUED").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "https://a.example/feed"], "has this address"),
        (["add", "https://b.example/feed", "--name", "a"], "Another feed has this name"),
        (["add", "https://b.example/feed", "--name", "a b"], "only letters"),
        (["add", "ftp://b.example/feed"], "http"),
        (["edit", "a", "--interval", "5s"], "at least one minute"),
        (["edit", "a", "--company", "Caf\udce9"], "not UTF-8"),
        (["edit", "a", "--exclude", "title:a\0"], "NUL"),
        (["pause", "b"], "No feed is named b"),
        (["resume"], "--all"),
    ],
)
def test_a_wrong_feeds_command_says_why(arguments, message):
    run("feeds", "add", "https://a.example/feed", "--name", "a", "--paused")
    with pytest.raises(CommandError, match=message):
        run("feeds", *arguments)


def test_the_sample_goes_when_a_real_feed_is_imported(window):
    operations.add_sample()
    work_off()
    assert Listing.objects.active().filter(source="sample").count() == 24

    window.run(items(1))
    assert titles() == ["Role 1"]
    assert (Feed.objects.get().name, ImportLog.objects.get().source) == ("window", "window")
    assert operations.add_sample() is None
