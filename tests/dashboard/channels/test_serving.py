"""Compression, validators, failures and memory."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import timedelta

import pytest
import requests
from django.db import OperationalError
from django.utils import timezone
from lxml import etree

from dashboard.channels import transfer
from importer.errors import FeedError
from importer.listings import corrections
from importer.listings.models import Listing
from importer.publish.channels import operations
from importer.publish.channels.models import Edition
from importer.publish.files import writing
from tests.dashboard.channels.listings import FILES, OF_LISTINGS, full
from tests.dashboard.channels.test_reading_back import read
from tests.listings import store

RSS, INDEED = "/channels/cooks/rss.xml", "/channels/cooks/indeed.xml"


def headers_of(client, path=RSS):
    response = client.get(path)
    response.getvalue()
    return response.headers


@pytest.fixture
def failing(channel, monkeypatch):
    """The database goes away after the first of three listings."""
    for number in range(3):
        store(f"Cook {number}")
    records = writing.ChannelFile._records

    def once(file, ids):
        if vars(file).setdefault("first", ids) != ids:
            raise OperationalError("The database went away.")
        return records(file, ids)

    monkeypatch.setattr(writing, "BATCH", 1)
    monkeypatch.setattr(writing.ChannelFile, "_records", once)


@pytest.mark.parametrize(
    ("accepted", "is_gzipped"), [("br, gzip", True), ("gzip;q=0.5", True), ("gzip;q=0", False), ("", False)]
)
def test_a_file_is_gzipped_for_a_reader_who_accepts_that(client, fetch, accepted, is_gzipped):
    full()
    response = client.get(INDEED, headers={"Accept-Encoding": accepted})
    assert (response.get("Content-Encoding") == "gzip", "Accept-Encoding" in response["Vary"]) == (
        is_gzipped,
        True,
    )
    assert (gzip.decompress if is_gzipped else bytes)(response.getvalue()) == fetch("indeed.xml")


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_has_not_changed_is_not_sent_again(client, channel, name):
    store("Cook")
    first = headers_of(client, path := f"/channels/cooks/{name}")
    store("Baker")
    store("Cook")
    operations.edit("cooks", where="title:cook")
    for condition in ({"If-None-Match": first["ETag"]}, {"If-Modified-Since": first["Last-Modified"]}):
        response = client.get(path, headers=condition)
        assert (response.status_code, response.content, response["ETag"]) == (304, b"", first["ETag"])


CHANGES = {
    "a listing comes": lambda old: store("Second Cook"),
    "a listing changes": lambda old: store("Cook", company="Finch"),
    "a listing is corrected": lambda old: corrections.correct(old.pk, {"company": "Finch"}),
    "a listing is hidden": lambda old: corrections.set_hidden([old.pk], True),
    "a listing no longer matches": lambda old: store("Baker", key="Cook"),
    "the channel is edited": lambda old: operations.edit("cooks", tracking={"ref": "us"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_is_sent_even_within_the_same_second(client, channel, change):
    listing = store("Cook")
    first = headers_of(client)
    CHANGES[change](listing)
    for condition in ({"If-None-Match": first["ETag"]}, {"If-Modified-Since": first["Last-Modified"]}):
        response = client.get(RSS, headers=condition)
        assert (response.status_code, response.getvalue().endswith(b"</rss>\n")) == (200, True)


def test_a_listing_that_only_grows_too_old_changes_the_file(client, channel, monkeypatch):
    operations.edit("cooks", where="age:<1d")
    store("Cook")
    first, later = headers_of(client), timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    response = client.get(RSS, headers={"If-None-Match": first["ETag"]})
    assert (response.status_code, b"<item>" in response.getvalue()) == (200, False)


def test_head_has_the_headers_and_other_methods_are_refused(client, channel):
    response = client.head(RSS)
    assert (response.getvalue(), response["Content-Type"]) == (b"", "application/rss+xml; charset=utf-8")
    assert response["ETag"] == headers_of(client)["ETag"]
    assert client.post(RSS).status_code == 405


def test_removing_a_channel_takes_its_addresses_away(client, channel):
    headers_of(client)
    operations.remove("cooks")
    assert (client.get(RSS).status_code, Edition.objects.count()) == (404, 0)


@pytest.mark.parametrize("name", FILES)
def test_no_parser_takes_a_file_that_failed_midway_for_whole(client, failing, tmp_path, name):
    body = bytearray()
    with pytest.raises(OperationalError):
        list(map(body.extend, client.get(f"/channels/cooks/{name}").streaming_content))
    assert sum(listing.pk.encode() in body for listing in Listing.objects.all()) == 1
    parse = {
        "xml": etree.fromstring,
        "json": json.loads,
        "csv": lambda data: list(csv.reader(io.StringIO(data.decode(), newline=""), strict=True)),
    }[name.partition(".")[2]]
    with pytest.raises((etree.XMLSyntaxError, json.JSONDecodeError, csv.Error)):
        parse(bytes(body))
    if name in OF_LISTINGS:
        with pytest.raises(FeedError):
            read(tmp_path, name, body)


def test_a_gzipped_file_that_failed_midway_has_no_end(live_server, transactional_db, failing):
    with requests.get(live_server.url + INDEED, timeout=60, stream=True) as response:
        body = response.raw.read()
    with pytest.raises(EOFError):
        gzip.decompress(body)


def test_a_failure_before_the_first_byte_is_a_503(client, channel, monkeypatch):
    def away(listings):
        raise OperationalError("The database went away.")

    monkeypatch.setattr(writing, "Spool", away)
    response = client.get(RSS)
    assert (response.status_code, response["Retry-After"], response["Cache-Control"]) == (
        503,
        "30",
        "no-store",
    )


def test_a_listing_that_is_hidden_while_the_file_is_sent_is_left_out(client, channel):
    hidden, kept = store("Cook 1"), store("Cook 2")
    response = client.get("/channels/cooks/feed.json")
    corrections.set_hidden([hidden.pk], True)
    assert [item["id"] for item in json.loads(response.getvalue())["items"]] == [kept.pk]


def test_long_files_leave_half_of_the_threads_to_other_requests(client, channel, settings, monkeypatch):
    settings.WEB_THREADS = 2
    monkeypatch.setattr(transfer, "MANY_LISTINGS", 1)
    operations.edit("cooks", newest=1)
    store("Cook 1")
    store("Cook 2")
    under_way = client.get(INDEED)
    assert client.get(INDEED).status_code == 503
    assert client.get(INDEED, headers={"If-None-Match": under_way["ETag"]}).status_code == 304
    assert b"Cook 2" in client.get(RSS).getvalue()
    under_way.getvalue()
    assert b"Cook 1" in client.get(INDEED).getvalue()


@pytest.mark.parametrize("name", ["indeed.xml", "jobs.csv"])
def test_memory_does_not_grow_with_the_file(client, channel, monkeypatch, name):
    monkeypatch.setattr(writing, "BATCH", 10)
    model = store("Cook", description=f"<p>{'soup ' * 1000}</p>")
    alike = {
        name: getattr(model, name)
        for name in ("title", "description", "source_id", "source", "sources", "is_active")
    }

    def peak_and_size(count):
        numbers = range(Listing.objects.count(), count)
        Listing.objects.bulk_create(Listing(pk=f"{n:024x}", **alike) for n in numbers)
        tracemalloc.start()
        try:
            size = sum(map(len, client.get(f"/channels/cooks/{name}").streaming_content))
            return tracemalloc.get_traced_memory()[1], size
        finally:
            tracemalloc.stop()

    (small_peak, small), (large_peak, large) = peak_and_size(30), peak_and_size(300)
    assert large > 9 * small
    assert large_peak < 1.5 * small_peak
