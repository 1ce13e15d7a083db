"""`feeds find`. A platform's address is never asked, so only loopback is."""

import json
from contextlib import suppress
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from importer.feeds.models import Feed
from tests.feedserver import Reply
from tests.publisher import items, rss

pytestmark = pytest.mark.usefixtures("db", "redis")
EMBED = '<html><script src="https://boards.greenhouse.io/embed/job_board/js?for=crumbs"></script></html>'


def find(*arguments):
    output = StringIO()
    with suppress(CommandError):
        call_command("feeds", "find", *arguments, "--json", stdout=output, stderr=StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_a_careers_page_and_a_job_lead_to_their_board_which_is_added_once(server):
    job = "https://job-boards.greenhouse.io/crumbs/jobs/123"
    found = find(server.serve("/careers", EMBED), job, "--add", "--paused")
    assert [(each["verdict"], each["added"]) for each in found] == [
        ("page", Feed.objects.get().name),
        ("repeated", None),
    ]
    assert found[0]["offers"][0]["what"] == "Greenhouse board"
    assert find(job)[0]["verdict"] == "known"


def test_a_page_with_no_link_leads_to_its_sitemap_and_nothing_is_stored(server):
    server.serve("/robots.txt", f"Sitemap: {server.url('/jobs-sitemap.xml')}")
    (found,) = find(server.serve("/careers", "<html><p>Join us</p></html>"))
    assert found["offers"] == [{"address": server.url("/jobs-sitemap.xml"), "what": "sitemap"}]
    assert not Feed.objects.exists()


def test_a_host_that_needs_a_rest_is_left_alone(server, other_server):
    busy = server.serve("/busy", Reply(status=429, headers={"Retry-After": "600"}))
    found = find(busy, server.url("/next"), other_server.serve("/", rss(items(1))), "--add", "--paused")
    assert [each["verdict"] for each in found] == ["unchecked", "unchecked", "feed"]
    assert (len(server.requests), Feed.objects.count()) == (1, 1)


def test_the_command_reports_on_all_and_then_fails_if_one_gave_no_feed(server):
    output, good = StringIO(), server.serve("/good", rss(items(1))) + "?api_key=s3cret"
    with pytest.raises(CommandError, match="1 of 2 addresses gave no feed"):
        call_command("feeds", "find", server.url("/gone"), good, stdout=output)
    first, second = output.getvalue().splitlines()
    assert "404" in first
    assert second.startswith(server.url("/good?api_key=***: feed (RSS"))
