"""A platform's requests, as a preview makes them."""

import json

import pytest

from importer.feeds.preview import preview
from importer.http.pace import Allowance
from importer.reading.source import Source
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, loopback, read, refusal, titles
from tests.workday_board import API, WorkdayBoard


def test_pages_are_posted_and_details_follow_with_the_cookie_and_the_feeds_headers(server):
    board = WorkdayBoard(server, 25)
    result = fetch(board.url, platform="workday", headers={"X-Api-Key": "open-sesame"})
    assert (result.counts, result.complete) == ({"kept": 25}, True)
    assert (result.listings[24].description, result.listings[24].location) == ("<p>About 24</p>", "Bergen")
    assert {(r.headers["Cookie"], r.headers["X-Api-Key"]) for r in server.requests[1:]} == {
        ("visit=7", "open-sesame")
    }
    assert board.asked() == ([0, 20], list(range(25)))


def test_a_preview_of_a_few_items_spares_the_other_requests(server):
    board = WorkdayBoard(server, 50)
    result = preview(Source(board.url, platform="workday"), loopback(), 2)
    assert ([listing.description for listing in result.listings], result.truncated) == (
        ["<p>About 0</p>", "<p>About 1</p>"],
        True,
    )
    assert board.asked() == ([0], [0, 1, 2])


@pytest.mark.parametrize(("status", "method"), [(307, "POST"), (308, "POST"), (302, "GET")])
def test_only_307_and_308_repeat_a_post(server, status, method):
    server.serve(f"{API}/jobs", Reply(status=status, headers={"Location": "/moved"}))
    server.serve("/moved", '{"total": 0, "jobPostings": []}')
    fetch(server.url(API), platform="workday")
    assert (server.requests[1].method, bool(server.requests[1].body)) == (method, method == "POST")


def test_only_the_feeds_own_address_can_be_gone(server):
    board = WorkdayBoard(server, 25)
    board.page_faults = {0: [Reply(status=404)], 20: [Reply(status=404)]}
    assert [refusal(fetch, board.url, platform="workday").status for _ in range(2)] == [404, None]


def test_an_answer_from_something_else_is_named(server):
    server.serve(f"{API}/jobs", "<html><title>Down for maintenance</title></html>")
    error = refusal(fetch, server.url(API), platform="workday")
    assert '("Down for maintenance") is not a list of jobs from Workday' in str(error)


def test_a_saved_list_and_a_saved_detail_are_read():
    rows = [{"title": "Cook", "externalPath": "/job/Oslo/Cook_1"}]
    listed = read(json.dumps({"total": 9, "jobPostings": rows}), platform="workday")
    assert (titles(listed), listed.complete) == (["Cook"], False)
    one = read(json.dumps({"jobPostingInfo": {"title": "Baker"}}), platform="workday")
    assert (titles(one), one.is_snapshot) == (["Baker"], False)


def test_an_allowance_holds_over_any_stretch_of_time():
    allowance, recent = Allowance.parse("2/10s"), []
    waits = [allowance.take(recent, now) for now in (0, 9, 9.5, 11, 12)]
    assert waits == pytest.approx([0, 0, 0.8, 0, 7.3])


@pytest.mark.parametrize(
    "reply",
    [
        Reply("", 403, {"cf-mitigated": "challenge"}),
        Reply("<!DOCTYPE html><title>Just a moment...</title>", 503),
        Reply("", 202, {"x-amzn-waf-action": "challenge"}),
        Reply('<html><script src="https://ct.captcha-delivery.com/c.js"></script>'),
    ],
)
def test_a_bot_challenge_is_reported_and_not_tried_again(server, reply):
    error = refusal(fetch, server.serve("/", reply))
    assert ("bot challenge" in str(error), error.retryable, len(server.requests)) == (True, False, 1)
