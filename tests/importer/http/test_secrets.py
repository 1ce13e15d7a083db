import base64
import logging
from hashlib import sha256

import pytest

from importer.feeds.operations import suggest_name
from importer.http.secrets import redact_url
from importer.reading.fetcher import is_same_origin
from importer.reading.source import Source, open_feed
from tests.feedserver import Raw, Reply
from tests.importer.reading.helpers import fetch, item, loopback, refusal, rss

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


@pytest.mark.parametrize(
    "tail",
    [
        "?postal_code=10115&country_code=DEU&sort_key=date&k=nurse&api=v2&monkey=yes1",
        "?category_key=software-engineering&q=k8s+b2b+i18n+python3&departmentCode=ENG-2026",
        "/jobs/senior-secret-clearance-engineer-20260412",
        "/en-US/Osprey_External_Career_Site2",
        f"/OSP1001/JobBoard/{UUID}",
    ],
)
def test_what_is_no_secret_is_shown(tail):
    assert redact_url(f"https://example.com{tail}") == f"https://example.com{tail}"


@pytest.mark.parametrize(
    ("tail", "headers", "value"),
    [
        ("?postal_code=10115", {}, "10115"),
        ("", {"X-Tenant": "acme"}, "acme"),
        ("", {"X-Desk": "northern"}, "northern"),
        ("?password=admin", {}, "admin"),
        ("/Osprey2026ExternalCareerSite", {}, "Osprey2026ExternalCareerSite"),
        (f"/jobs/{UUID}", {}, UUID),
    ],
)
def test_what_is_no_secret_is_never_altered_in_a_listing(server, tail, headers, value):
    link = f"https://example.com/{value}?at={value}"
    url = server.serve(f"/feed{tail}", rss(item(guid=f"n={value}", link=link, description=f"zone={value}")))
    (listing,) = fetch(url, headers=headers).listings
    assert (listing.link, listing.source_id) == (link, f"n={value}")
    assert f"zone={value}" in listing.description


@pytest.mark.parametrize(
    ("tail", "key"),
    [
        ("?api={}", KEY),
        ("?access_code={}", KEY),
        ("?partner={}", "Zq8Lm2Xv9Rt4Bn7K"),
        ("/api/{}", UUID),
        ("/key/{}/all", KEY),
        ("/{}.xml", "9f8e7d6c5b4a39281706"),
        ("/{}/all", "xK3p-9QzT_m7Vb2-Ld8w"),
        ("/{}/all", "sk_live_abcdefghijk"),
        ("/all;token={}", KEY),
    ],
)
def test_a_key_is_not_shown_repeated_or_made_into_a_name(db, server, tail, key):
    target = f"/feed{tail.format(key)}"
    url = server.serve(
        target, rss(item(f"Cook {key}", link=f"{target}#1", description=f"Your key is {key}."))
    )
    assert key not in redact_url(url) + repr(fetch(url))
    assert key.lower()[:8] not in suggest_name(url)


@pytest.mark.parametrize(
    ("folder", "in_key"), [("Osprey2026ExternalCareerSite", "***"), ("xK3p-9QzT_m7Vb2-Ld8w",) * 2]
)
def test_the_key_of_an_item_with_a_relative_link_does_not_depend_on_masking(server, folder, in_key):
    with open_feed(Source(server.serve(f"/{folder}/feed", rss(item(link="1")))), loopback()) as reading:
        ((one,),) = reading.batches(1)
    assert one.key == sha256(f"127.0.0.1:{server.port}/{in_key}/1".encode()).digest()[:16]
