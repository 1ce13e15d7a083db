"""Input past a limit is refused with the limit's name."""

import gzip
from itertools import chain, repeat

import pytest

from importer.http.limits import MB, Limits
from importer.reading.document import Document
from importer.reading.syntax.xmlbodies import Bodies
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Fields
from tests.feedserver import Raw, Reply
from tests.importer.reading.helpers import fetch, item, json_feed, read, refusal, rss, titles

OK = b"HTTP/1.1 200 OK\r\n"


def test_size_counts_after_decompression():
    packed = gzip.compress(rss(item(description="x" * 200_000)).encode())
    assert "10,000 bytes (JOBMILL_FEED_MAX_BYTES)" in str(refusal(read, packed, {"max_bytes": 10_000}))


@pytest.mark.parametrize(
    "reply",
    [Reply(headers={"Content-Length": 2 * MB}), Raw(chain([OK + b"\r\n"], repeat(b" " * 65_536)))],
    ids=["announced", "endless"],
)
def test_a_download_stops_at_the_size_limit(server, reply):
    assert "1 MB (JOBMILL_FEED_MAX_BYTES)" in str(refusal(fetch, server.serve("/", reply), {"max_bytes": MB}))


def test_json_has_a_size_limit_of_its_own():
    limits = {"max_json_bytes": 1000}
    assert "JOBMILL_FEED_MAX_JSON_BYTES" in str(refusal(read, json_feed({"title": "x" * 2000}), limits))
    assert read(rss(item("x" * 2000)), limits).counts == {"kept": 1}


def test_an_item_that_is_too_large_fails_alone():
    result = read(rss(item("Long", description="x" * 2000), item()), {"max_item_bytes": 1000})
    assert titles(result) == ["Cook"]
    assert "JOBMILL_FEED_MAX_ITEM_BYTES" in result.failed[0].reason


@pytest.mark.parametrize("start", ["", "<item><description><![CDATA["])
@pytest.mark.slow
def test_xml_with_no_item_in_sight_is_refused(start):
    assert "limit of 10 MB" in str(refusal(read, rss(start + " " * 11 * MB)))


@pytest.mark.parametrize(
    "content", [rss(item("<a>" * 300 + "</a>" * 300)), "[" * 100_000], ids=["XML", "JSON"]
)
def test_nesting(content):
    assert "nested deeper than the limit" in str(refusal(read, content))


def test_a_description_that_is_nested_too_deeply_fails_alone():
    result = read(json_feed({"title": "Deep", "content_html": "<div>" * 50_000}, {"title": "Cook"}))
    assert titles(result) == ["Cook"]
    assert "nested deeper" in result.failed[0].reason


def test_redirects(server):
    url = server.serve("/", Reply(status=302, headers={"Location": "/"}))
    assert "JOBMILL_FEED_MAX_REDIRECTS" in str(refusal(fetch, url, {"max_redirects": 3}))
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("start", "pause", "limit"),
    [
        (b"", 600, "read_seconds"),
        (OK + b"\r\n", 600, "read_seconds"),
        (OK + b"X-Slow: ", 0.02, "response_seconds"),
        (OK + b"\r\n", 0.02, "response_seconds"),
        (OK + b"\r\n", 0.02, "download_seconds"),
    ],
    ids=["silent", "stalled", "dripping headers", "dripping body", "in all"],
)
def test_a_slow_server_is_cut_off_and_retried(server, start, pause, limit):
    url = server.serve("/", Raw(chain([start], repeat(b"x")), pause))
    error = refusal(fetch, url, {limit: 0.2})
    assert f"0.2 seconds (JOBMILL_FEED_{limit.upper()})" in str(error)
    assert error.retryable


def test_items_and_bodies_are_let_go_once_read(tmp_path):
    path = tmp_path / "feed.xml"
    path.write_text(rss(*[item(description=f"<![CDATA[{'x' * 4000}]]>")] * 500))
    bodies = Bodies()
    with path.open("rb") as file:
        for element in stream(Document(file, Limits()), "item", prepare=bodies.set_aside):
            assert element.getprevious() is None
            assert bodies.restore(Fields(element))["description"] == "x" * 4000
            assert len(bodies._chunks) <= 2
