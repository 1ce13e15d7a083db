import json

import pytest

from importer.reading.source import Source, open_feed
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, item, json_feed, loopback, read, refusal, rss, titles

MAPPING = {"format": "json", "items": "ads", "next": "more", "fields": {"title": "role"}}


def smartrecruiters(n, has_more):
    return json.dumps({"offset": n, "totalFound": 3, "content": [{"name": str(n), "releasedDate": ""}]})


def himalayas(n, has_more):
    role = {"title": str(n), "applicationLink": "", "companyName": ""}
    return json.dumps({"offset": n, "totalCount": 3, "jobs": [role]})


def jobicy(n, has_more):
    return json.dumps(
        {"nextCursor": n + 1 if has_more else None, "jobs": [{"jobTitle": str(n), "jobGeo": ""}]}
    )


def linked_json(n, has_more):
    return json_feed({"title": str(n)}, next_url=f"?offset={n + 1}" if has_more else None)


def linked_rss(n, has_more):
    return rss(item(n), channel=f'<atom:link rel="next" href="?offset={n + 1}"/>' * has_more)


def atom(n, has_more):
    link = f'<link rel="next" href="?offset={n + 1}"/>' * has_more
    return f"<feed>{link}<entry><title>{n}</title></entry></feed>"


def custom(n, has_more):
    return json.dumps({"ads": [{"role": str(n)}], "more": f"?offset={n + 1}" if has_more else None})


def three_pages(server, page):
    def answer(request):
        n = int(request.query.get("offset") or request.query.get("cursor") or 0)
        return Reply(page(n, n < 2), headers={"ETag": '"1"'})

    return server.serve("/", answer)


@pytest.mark.parametrize("page", [smartrecruiters, himalayas, jobicy, linked_json, linked_rss, atom, custom])
def test_every_page_is_read(server, page):
    result = fetch(three_pages(server, page), mapping=MAPPING if page is custom else {})
    assert (titles(result), result.complete, len(server.requests)) == (["0", "1", "2"], True, 3)


def test_teamtailor_has_another_page_after_a_full_one(server):
    def answer(request):
        roles = map(item, range(130)[int(request.query.get("offset", 0)) :][:100])
        return rss(*roles).replace("<rss", '<rss xmlns:tt="https://teamtailor.com/locations"')

    result = fetch(server.serve("/", answer))
    assert (result.counts, result.complete) == ({"kept": 130}, True)


def test_later_pages_get_the_feeds_query_and_headers(server):
    fetch(three_pages(server, smartrecruiters) + "?country=pt", headers={"X-Key": "k"})
    assert {(r.query["country"], r.headers["X-Key"]) for r in server.requests} == {("pt", "k")}


def test_a_paged_feed_keeps_no_validator(server):
    with open_feed(Source(three_pages(server, smartrecruiters)), loopback()) as reading:
        assert reading.etag is None


def test_a_window_stops_at_its_latest_pages(server):
    result = fetch(three_pages(server, himalayas), {"window_pages": 2})
    assert (titles(result), result.complete) == (["0", "1"], True)


@pytest.mark.parametrize("limit", [{"max_pages": 2}, {"max_json_bytes": 200}])
def test_a_snapshot_past_a_limit_is_refused(server, limit):
    error = refusal(fetch, three_pages(server, smartrecruiters), limit)
    assert f"JOBMILL_FEED_{next(iter(limit)).upper()}" in str(error)


@pytest.mark.parametrize("page", [smartrecruiters, linked_json])
def test_a_server_that_repeats_a_page_gives_an_incomplete_feed(server, page):
    result = fetch(server.serve("/", page(0, True)))
    assert (result.counts, result.complete) == ({"kept": 1}, False)


def test_a_failing_page_fails_the_whole_feed(server):
    assert refusal(fetch, server.serve("/", smartrecruiters(0, True), Reply(status=503))).retryable


def test_a_file_is_never_paged(server):
    result = read(json_feed({"title": "Cook"}, next_url=server.url()), {"allow_private": True})
    assert (titles(result), result.complete, server.requests) == (["Cook"], False, [])
