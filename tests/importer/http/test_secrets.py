import base64
import logging

import pytest

from importer.http.secrets import redact_url
from importer.reading.fetcher import is_same_origin
from tests.feedserver import Raw, Reply
from tests.importer.reading.helpers import fetch, item, refusal, rss

KEY = "open-sesame"
UUID = "0b6f1c52-77aa-4e0d-9c31-5d2e8f40ab19"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://ann:p@ss@example.com/feed", "https://***@example.com/feed"),
        ("https://example.com/?api_key=abc&q=cook", "https://example.com/?api_key=***&q=cook"),
        ("https://example.com/?accessToken=abc#abc", "https://example.com/?accessToken=***"),
        ("https://example.com/a1b2c3d4e5f6a7b8c9d0e1f2/feed", "https://example.com/***/feed"),
        (f"https://example.com/?id={UUID}", "https://example.com/?id=***"),
        ("https://example.com/?keyword=cook&JobCode=1", "https://example.com/?keyword=cook&JobCode=1"),
    ],
)
def test_how_an_address_is_shown(url, shown):
    assert redact_url(url) == shown


def test_headers_and_the_password_stay_with_their_origin(server, other_server):
    server.serve("/moved", Reply(status=302, headers={"Location": other_server.serve("/", rss(item()))}))
    url = server.serve("/", Reply(status=302, headers={"Location": "/moved"}))
    fetch(url.replace("//", "//ann:p%40ss@"), headers={"X-Api-Key": KEY})
    basic = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    sent = [
        (r.headers["X-Api-Key"], r.headers["Authorization"]) for r in server.requests + other_server.requests
    ]
    assert sent == [(KEY, basic), (KEY, basic), (None, None)]


def test_a_move_to_https_keeps_the_origin_and_a_move_from_it_does_not():
    assert is_same_origin("http://example.com/", "https://example.com/")
    assert not is_same_origin("https://example.com/", "http://example.com/")
    assert not is_same_origin("https://example.com/", "https://www.example.com/")


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=403),
        Reply(f"<html><title>Unknown key {KEY}</title></html>"),
        Reply(f"Unknown key {KEY}"),
        Reply(status=302, headers={"Location": f"http://[{KEY}"}),
        Raw([KEY.encode()]),
        Raw([b"HTTP/1.1 500 Oops\r\nnot a header\r\n\r\n"]),
    ],
    ids=["status", "page", "text", "redirect", "not HTTP", "bad header"],
)
def test_no_failure_tells_the_key(server, reply, caplog):
    caplog.set_level(logging.DEBUG)
    error = refusal(fetch, f"{server.serve('/', reply)}?api_key={KEY}")
    assert KEY not in str(error) + caplog.text


def test_a_key_that_the_feed_repeats_stays_out_of_listings_and_failures(server):
    link = f"https://example.com/1?token={KEY}"
    body = f'<![CDATA[<a href="{link}">Apply</a> <a href="#top">Top</a>]]>'
    url = server.serve("/", rss(item(link=link, description=body), item("", link=f"{link}&amp;n=2")))
    result = fetch(f"{url}?token={KEY}")
    assert result.counts == {"kept": 1, "failed": 1}
    assert KEY not in repr(result)


def test_an_employers_id_in_the_address_does_not_spoil_the_links(server):
    link = f"https://example.com/apply?cid={UUID}"
    assert fetch(f"{server.serve('/', rss(item(link=link)))}?cid={UUID}").listings[0].link == link
