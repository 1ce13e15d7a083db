"""Every address here is one of the test's own servers."""

import pytest

from importer.http.limits import Limits
from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, item, json_feed, refusal, rss, titles

GUARDED = {"allow_private": Limits().allow_private}


@pytest.mark.parametrize(
    "host", ["http://127.0.0.1", "https://127.0.0.1", "http://localhost", "http://127.1"]
)
def test_loopback_is_refused_by_default_however_it_is_written(server, host):
    error = refusal(fetch, f"{host}:{server.port}/", GUARDED)
    assert "JOBMILL_ALLOW_PRIVATE_FEEDS" in str(error)
    assert not error.retryable
    assert not server.requests


def test_a_public_feed_passes(public_server):
    assert titles(fetch(public_server.serve("/", rss(item())), GUARDED)) == ["Cook"]


@pytest.mark.parametrize(
    "leading_to",
    [lambda url: Reply(status=302, headers={"Location": url}), lambda url: json_feed(next_url=url)],
    ids=["a redirect", "a next page"],
)
def test_a_public_feed_cannot_lead_to_a_private_address(public_server, other_server, leading_to):
    url = public_server.serve("/", leading_to(other_server.url()))
    assert "private or loopback" in str(refusal(fetch, url, GUARDED))
    assert (len(public_server.requests), len(other_server.requests)) == (1, 0)


def test_a_proxy_is_used_and_the_feeds_address_is_still_checked(public_server, other_server, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other_server.url())
    other_server.serve(public_server.url("/feed"), rss(item()))
    assert titles(fetch(public_server.url("/feed"), GUARDED)) == ["Cook"]
    assert "private or loopback" in str(refusal(fetch, other_server.url("/feed"), GUARDED))
    assert (len(public_server.requests), len(other_server.requests)) == (0, 1)


def test_a_proxy_is_asked_for_an_https_host_by_its_name(public_server, other_server, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", other_server.url())
    assert "proxy" in str(refusal(fetch, f"https://localhost:{public_server.port}/", GUARDED))
    assert "private or loopback" in str(refusal(fetch, f"https://localhost:{other_server.port}/", GUARDED))
    assert [(r.method, r.target) for r in other_server.requests] == [
        ("CONNECT", f"localhost:{public_server.port}")
    ]
