"""A large JSON document is streamed, and reads as a small one does."""

import gzip
import json
import tracemalloc
from io import BytesIO

import pytest

from importer.http.limits import MB, Limits
from importer.reading.detection import read_page
from importer.reading.document import Document
from importer.reading.syntax.jsonstream import StreamedList
from importer.reading.syntax.jsontree import open_json
from tests.importer.reading.helpers import FEEDS, json_feed, mapping_of, read, refusal, titles

ROLES = [
    {"id": n, "title": f"Cook {n}", "open": n % 2 == 0, "pay": 1.5, "tags": [{"a": []}]} for n in range(200)
]
# Nothing may be held whole under this limit, so whatever is read was streamed.
NOT_HELD = {"max_json_bytes": 100}


@pytest.fixture
def streaming(monkeypatch):
    monkeypatch.setattr("importer.reading.syntax.jsontree._LARGEST_LOADED", 0)
    monkeypatch.setattr("importer.reading.syntax.jsonstream._LONG_LIST", 100)
    monkeypatch.setattr("importer.reading.document._CHUNK_BYTES", 97)


def opened(content):
    return open_json(Document(BytesIO(content), Limits(**NOT_HELD)))


@pytest.mark.parametrize(
    "fixture", [path for path in FEEDS if path.suffix == ".json"], ids=lambda path: path.name
)
def test_a_fixture_reads_the_same_when_it_is_streamed(fixture, request):
    whole = read(fixture.read_bytes(), mapping=mapping_of(fixture))
    request.getfixturevalue("streaming")
    assert read(fixture.read_bytes(), mapping=mapping_of(fixture)) == whole


@pytest.mark.parametrize("saved", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_members_on_both_sides_of_a_long_list_are_known_at_once(streaming, saved):
    root = opened(saved(json.dumps({"name": "Café", "data": {"ads": ROLES, "more": ROLES}, "total": 200})))
    ads = root["data"]["ads"].value
    assert isinstance(ads, StreamedList)
    assert (root.text("name"), root.text("total"), len(ads)) == ("Café", "200", 200)
    assert (ads[0], ads[-1], ads[3:5]) == (ROLES[0], ROLES[-1], ROLES[3:5])
    assert list(zip(ads, root["data"]["more"].value, strict=True)) == list(zip(ROLES, ROLES, strict=True))


@pytest.mark.parametrize(
    ("items", "count"), [("ads", 200), ("ads[?open]", 100), ("ads[*]", 200), ("ads[]", 200)]
)
def test_a_mapping_streams_a_list_that_it_filters(streaming, items, count):
    mapping = {"format": "json", "items": items, "next": "next", "fields": {"id": "id", "title": "title"}}
    result = read(json.dumps({"ads": ROLES, "next": "https://example.com/2"}), NOT_HELD, mapping=mapping)
    assert (result.counts, result.complete) == ({"kept": count}, False)


def test_a_mapping_that_needs_the_whole_list_is_held_to_the_limit(streaming):
    mapping = {"format": "json", "items": "reverse(@)", "fields": {"title": "title"}}
    assert titles(read(json.dumps(ROLES), mapping=mapping))[0] == "Cook 199"
    assert "MAX_JSON_BYTES" in str(refusal(read, json.dumps(ROLES), NOT_HELD, mapping=mapping))


def test_a_raw_line_break_or_a_stray_byte_is_not_fatal(streaming):
    content = json_feed(*ROLES).encode().replace(b"Cook 150", b"Head\nCo\xffk")
    assert titles(read(content, NOT_HELD))[150] == "Head Co\ufffdk"


def test_what_only_pythons_parser_takes_is_read_whole(streaming):
    assert len(read(json_feed(*ROLES, {"title": "Baker", "pay": float("nan")})).listings) == 201


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-300], "cut short"),
        (lambda text: text[:-1], "cut short"),
        (lambda text: text + "]", "not valid JSON"),
        (lambda text: text.replace('"Cook 150"', "Cook"), "not valid JSON"),
        (lambda text: text.replace('"Cook 150"', "[" * 2000 + "]" * 2000), "nested deeper"),
        (lambda text: text.replace('"Cook 150"', "9" * 5000), "not valid JSON"),
    ],
)
def test_damage_is_found_before_any_item_is_given(streaming, change, message):
    assert message in str(refusal(opened, change(json_feed(*ROLES)).encode()))


@pytest.mark.slow
def test_memory_stays_flat():
    content = json_feed(
        *({"id": n, "title": "Cook", "content_html": "x" * 4000} for n in range(4000))
    ).encode()
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_page(Document(BytesIO(content), Limits(**NOT_HELD)), None).listings)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (count, peak < 4 * MB < len(content) / 4) == (4000, True)
