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
        (["edit", "a", "--add-exclude", "wage:low"], "wage"),
        (["edit", "a", "--country", "Narnia"], "country"),
        (["edit", "a", "--priority", "high"], "whole number"),
        (["edit", "a", "--platform", "workdy"], "no platform"),
        (["pause", "b"], "No feed is named b"),
        (["resume"], "--all"),
    ],
)
def test_a_wrong_feeds_command_says_why(arguments, message):
    run("feeds", "add", "https://a.example/feed", "--name", "a", "--paused")
    with pytest.raises(CommandError, match=message):
        run("feeds", *arguments)


def test_exclude_says_what_it_replaced_and_add_exclude_appends():
    run("feeds", "add", "https://a.example/feed", "--name", "a", "--paused", "--exclude", "title:senior")
    assert "no longer apply: title:senior" in run("feeds", "edit", "a", "--exclude", "title:intern")
    more = ("--add-exclude", "title:lead", "--add-exclude", "title:intern", "--add-include", "location:Oslo")
    assert "no longer" not in run("feeds", "edit", "a", *more)
    assert Feed.objects.get().rules == {
        "exclude": {"title": ["intern", "lead"]},
        "include": {"location": ["Oslo"]},
    }


def test_the_country_priority_and_platform_are_set_kept_and_cleared():
    def settings(*arguments):
        shown = json.loads(run("feeds", *arguments, "--json"))
        return shown["defaultCountry"], shown["priority"], shown["platform"]

    given = ("--country", "canada", "--priority", "0", "--platform", "Workday")
    assert settings("add", "https://a.example/Careers", "--name", "a", "--paused", *given) == (
        "CA",
        0,
        "workday",
    )
    assert settings("edit", "a", "--company", "Osprey") == ("CA", 0, "workday")
    assert settings("edit", "a", "--country", "", "--priority", "", "--platform", "") == (None, None, None)


def test_add_remarks_on_a_shared_address_and_on_one_jobs_address(capsys):
    board = "https://osprey.wd3.myworkdayjobs.com/Careers"
    call_command("feeds", "add", f"{board}/job/Oslo/Cook_R1", "--name", "a", "--paused")
    assert f"Its whole board is at {board}\n" in capsys.readouterr().err
    call_command("feeds", "add", f"{board}/job/Oslo/Cook_R1/#top", "--name", "b", "--paused")
    assert "also read by: a." in capsys.readouterr().err


def test_only_feeds_that_nobody_paused_count_as_not_started():
    Feed.objects.create(name="bundled", url="https://a.example/", paused=True, interval=timedelta(hours=1))
    run("feeds", "add", "https://b.example/", "--paused")
    assert [feed.name for feed in operations.not_started()] == ["bundled"]
    run("feeds", "resume", "--all")
    run("feeds", "pause", "--all")
    assert not operations.not_started()


def test_no_control_character_of_a_feed_reaches_the_terminal(server, capsys):
    odd = "a\x1b[2J\x07\x7f\x9b"
    entries = [{"id": odd, "title": odd, "url": f"https://a.example/{odd}"}, {"id": f"2{odd}"}]
    url = server.serve("/", json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": entries}))
    for command in (["preview_feed", url], ["preview_feed", url, "--json"], ["import_feed", url]):
        call_command(*command)
    server.serve("/", f"<html><title>{odd}</title>")
    with pytest.raises(CommandError) as raised:
        call_command("import_feed", url)
    call_command("feeds", "list")
    assert "".join([*capsys.readouterr(), str(raised.value)]).replace("\n", "").isprintable()


def test_the_sample_goes_when_a_real_feed_is_imported(window):
    operations.add_sample()
    work_off()
    assert Listing.objects.active().filter(source="sample").count() == 24

    window.run(items(1))
    assert titles() == ["Role 1"]
    assert (Feed.objects.get().name, ImportLog.objects.get().source) == ("window", "window")
    assert operations.add_sample() is None
