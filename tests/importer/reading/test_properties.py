"""Whatever comes in, reading gives storable listings or a FeedError, and the same ones each time."""

import json
from contextlib import suppress
from io import BytesIO
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importer.errors import FeedError
from importer.fields import JOB_TYPES, SALARY_PERIODS, wire_fields
from importer.http.limits import Limits
from importer.reading.document import Document
from importer.reading.syntax.xmlstream import records, stream
from importer.reading.syntax.xmltree import Fields
from tests.importer.reading.helpers import FEEDS, item, items, mapping_of, only, read, rss

pytestmark = pytest.mark.slow

PIECES = [
    *"<>&\"'\\{}[],;:/-+.%# \n\r\t\0\x1e\x85\ud800\ufeff\uffff\ufdd0é€$k０²",
    *("<![CDATA[", "]]>", "<!--", "&#0;", "&#xD800;", "&#99999999;", "&nbsp;", "<p>", "</item>", "<script>"),
    *("http://", "//[", "javascript:", "1e999", "9" * 30, "1,000", "2026-02-13", "24:00", "EDT", " per hour"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "value"]), inner),
    max_leaves=3,
)


def assert_reads_soundly(content, mapping):
    with suppress(FeedError):
        for listing in read(content, mapping=mapping).listings:
            fields = wire_fields(listing)
            json.dumps(fields, ensure_ascii=False, allow_nan=False).encode()
            assert not any("\0" in value for value in fields.values() if isinstance(value, str))
            assert 0 < len(listing.title) <= 500
            assert "<script" not in (listing.description or "")
            assert (listing.link or "http://").lower().startswith(("http://", "https://"))
            assert listing.job_type in (*JOB_TYPES, None)
            assert listing.salary_period in (*SALARY_PERIODS, None)
            assert (listing.salary_min or 0) <= (listing.salary_max or 10**12 - 1) < 10**12
        first, second = ([(one.key, one.digest) for one in items(content, mapping=mapping)] for _ in range(2))
        assert first == second


@settings(max_examples=400)
@given(st.sampled_from(FEEDS), st.randoms(use_true_random=True), st.lists(texts, min_size=1, max_size=3))
def test_a_fixture_with_pieces_cut_out_and_put_in(fixture, random, insertions):
    content = bytearray(fixture.read_bytes())
    for text in insertions:
        start = random.randrange(len(content) + 1)
        content[start : start + random.choice([0, 0, 1, 20])] = text.encode("utf-8", "surrogatepass")
    assert_reads_soundly(content, mapping_of(fixture))


@settings(max_examples=300)
@given(
    st.sampled_from([path for path in FEEDS if path.suffix == ".json"]),
    st.randoms(use_true_random=True),
    st.lists(values, min_size=1, max_size=3),
)
def test_json_with_any_value_in_any_place(fixture, random, replacements):
    def changed(value, depth):
        if depth > 1 and random.random() < 0.2:
            return random.choice(replacements)
        if isinstance(value, dict):
            return {name: changed(member, depth + 1) for name, member in value.items()}
        return [changed(member, depth + 1) for member in value] if isinstance(value, list) else value

    assert_reads_soundly(json.dumps(changed(json.loads(fixture.read_bytes()), 0)), mapping_of(fixture))


@given(
    st.sampled_from([b"", b"<", b"{", b"<html>", b"\x1f\x8b", b"\xff\xfe"]),
    st.binary(),
    st.sampled_from(FEEDS),
)
def test_any_bytes(start, rest, fixture):
    assert_reads_soundly(start + rest, mapping_of(fixture))


@settings(max_examples=200)
@given(texts)
def test_any_text_in_a_field_keeps_the_listing(text):
    names = (
        "link",
        "description",
        "company",
        "location",
        "type",
        "salary",
        "salary_min",
        "pubDate",
        "expires",
    )
    feed = rss(item(guid=1, **dict.fromkeys(names, escape(text)))).encode("utf-8", "surrogatepass")
    assert only(feed).title == "Cook"
    assert_reads_soundly(feed, {})


@given(texts, texts)
def test_a_body_that_bypasses_the_parser_reads_as_the_parser_would_read_it(start, end):
    body = f"{start}{'x' * 500}{end}".replace("]]>", "]]]]><![CDATA[>")
    feed = rss(item(description=f" <![CDATA[{body}]]>\n")).encode("utf-8", "surrogatepass")
    bypassed = [fields for _, fields in records(Document(BytesIO(feed), Limits()), "item")]
    assert bypassed == [Fields(element) for element in stream(Document(BytesIO(feed), Limits()), "item")]
