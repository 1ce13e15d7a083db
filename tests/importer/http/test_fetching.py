import gzip
import socket
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from importer.reading.source import Source, open_feed
from tests.feedserver import Raw, Reply
from tests.importer.reading.helpers import fetch, item, loopback, refusal, rss, titles

FEED = rss(item()).encode()
GZIP = {"Content-Encoding": "gzip"}
MODIFIED = "Mon, 06 Jan 2025 10:00:00 GMT"


def test_the_request_says_who_is_asking(server):
    assert titles(fetch(server.serve("/", FEED))) == ["Cook"]
    assert server.requests[0].headers["User-Agent"].startswith("Jobmill/")


@pytest.mark.parametrize(
    "reply",
    [
        Reply(gzip.compress(FEED), headers=GZIP),
        Reply(gzip.compress(FEED), headers={"Content-Type": "application/gzip"}),
        Reply(gzip.compress(gzip.compress(FEED)), headers=GZIP),
        Reply(zlib.compress(FEED), headers={"Content-Encoding": "deflate"}),
        Reply(FEED, headers=GZIP),
    ],
    ids=["in transit", "a .gz file", "both", "deflate", "falsely labelled"],
)
def test_compression(server, reply):
    assert titles(fetch(server.serve("/feed.xml.gz", reply))) == ["Cook"]


@pytest.mark.parametrize("headers", [{"ETag": 'W/"1"'}, {"Last-Modified": MODIFIED}])
def test_an_unchanged_feed_is_not_downloaded_again(server, headers):
    url = server.serve("/", Reply(FEED, headers=headers))
    with open_feed(Source(url), loopback()) as first:
        validators = {"etag": first.etag, "last_modified": first.last_modified}
    with open_feed(Source(url, **validators), loopback()) as second:
        assert (first.not_modified, second.not_modified) == (False, True)
    assert titles(fetch(url, **validators)) == ["Cook"], "a preview always reads"


def test_a_last_modified_in_the_future_is_not_kept(server):
    url = server.serve("/", Reply(FEED, headers={"Last-Modified": "Tue, 01 Jan 2141 00:00:00 GMT"}))
    with open_feed(Source(url), loopback()) as reading:
        assert reading.last_modified is None


@pytest.mark.parametrize("status", [304, 400, 401, 403, 404, 408, 410, 429, 500, 503])
def test_only_a_passing_failure_is_retried(server, status):
    error = refusal(fetch, server.serve("/", Reply(status=status)))
    assert f"HTTP {status}" in str(error)
    assert error.retryable is (status in (408, 429, 500, 503))


@pytest.mark.parametrize(
    ("header", "wait"), [("120", 120), ("9" * 20, 86_400), (MODIFIED, 0), ("soon", None)]
)
def test_retry_after(server, header, wait):
    url = server.serve("/", Reply(status=429, headers={"Retry-After": header}))
    assert refusal(fetch, url).retry_after == wait


def test_retry_after_as_a_date(server):
    header = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    url = server.serve("/", Reply(status=503, headers={"Retry-After": header}))
    assert 3000 < refusal(fetch, url).retry_after <= 3600


def test_a_redirect_is_followed_with_its_cookie(server):
    server.serve("/new/feed", rss(item(link="1")))
    url = server.serve("/old", Reply(status=301, headers={"Location": "/new/feed", "Set-Cookie": "seen=1"}))
    assert fetch(url).listings[0].link == server.url("/new/1")
    assert server.requests[1].headers["Cookie"] == "seen=1"


def test_neither_an_address_nor_a_redirect_can_name_a_file(server, tmp_path):
    path = tmp_path / "feed.xml"
    path.write_bytes(FEED)
    redirect = server.serve("/", Reply(status=302, headers={"Location": path.as_uri()}))
    for url in (str(path), path.as_uri(), redirect):
        assert "Only addresses that start with http" in str(refusal(fetch, url))


@pytest.mark.parametrize(
    "reply",
    [
        Reply(FEED, headers={"Content-Length": len(FEED) + 1}),
        Raw([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nff\r\n", FEED]),
        Raw([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(FEED), FEED)]),
        Raw([b"HTTP/1.0 200 OK\r\n\r\n", FEED[:-9]]),
        Reply(gzip.compress(FEED)[:-9], headers=GZIP),
    ],
    ids=["by length", "in a chunk", "after a chunk", "with no length", "in gzip"],
)
def test_a_download_that_is_cut_short_fails_and_is_retried(server, reply):
    error = refusal(fetch, server.serve("/", reply))
    assert "cut short" in str(error)
    assert error.retryable


def test_an_empty_answer_fails(server):
    assert "empty" in str(refusal(fetch, server.serve("/", b"")))


def test_a_refused_connection_is_retried():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        error = refusal(fetch, f"http://127.0.0.1:{deaf.getsockname()[1]}/")
    assert (str(error), error.retryable) == ("The server refused the connection.", True)
