"""Input that is built to cost time or memory is refused with the limit's name, and a bad item fails alone."""

import gzip
import json
from io import BytesIO

import pytest

from importer.http.limits import MB, Limits
from importer.reading.document import Document
from importer.reading.syntax.xmlstream import stream
from importer.reading.text.description import clean_description
from importer.reading.text.plain import one_line, plain_text
from importer.reading.text.simplifying import simplified
from tests.importer.reading import fuzzing
from tests.importer.reading.helpers import item, json_feed, only, read, refusal, rss, titles

CSV = {"format": "csv", "fields": {"title": "Role"}}
JSON = {"format": "json", "fields": {"title": "role"}}
POSTING = '<div itemscope itemtype="https://schema.org/JobPosting">'


def attributes(count):
    return " ".join(f"a{n}=1" for n in range(count))


def test_a_long_run_of_accents_is_cut_before_it_is_normalised():
    listing = only(rss(item(guid="a" + "\u0301\u0316" * 200_000)))
    assert len(listing.source_id) == 500


def test_a_text_is_cut_by_its_length_once_normalised():
    assert one_line("e\u0301 " * 250) == " ".join("é" * 250)
    assert one_line(" " * 9000 + "\0" * 9000 + "Café") == "Café"


@pytest.mark.parametrize(
    ("content", "mapping", "message"),
    [
        (lambda: gzip.compress(b"Role\n" + b'"ab\n",' * 3 * MB, 1), CSV, "limit of 10 MB"),
        (lambda: "Role\n" + "," * MB, CSV, "20,000 cells"),
        (lambda: "Role\n" + "\n" * 2 * MB, CSV, "1,100,000 blank rows"),
        (lambda: rss(*[item() + "<x/>" * MB] * 2), {}, "300,000 tags"),
        (lambda: rss("<item>" * 2 + "</item><item>" * MB), {}, "300,000 tags"),
        (lambda: rss(item("<a" * MB)), {}, "100 tags have no end"),
        (lambda: rss(item('<a ">' * MB)), {}, "100 tags have no end"),
        (lambda: rss("<item/>" * 20_000), {}, "10,000 items with no id, link or title"),
        (lambda: "[" + "{}," * 2 * MB + "{}]", {}, "3,000,000 values"),
        (lambda: "[" + "{}," * 20_000 + "{}]", JSON, "10,000 items with no id, link or title"),
        (lambda: f"<html><p {attributes(270_000)}>", {}, "1,000 attributes"),
        (lambda: "<html>" + "<br>" * MB, {}, "500,000 tags"),
        (lambda: f"<html>{POSTING}" + '<i itemprop="title">x</i>' * 3000, {}, "2,000 properties"),
        (lambda: f"<html>{POSTING}" + '<i itemprop="title">x' * 100, {}, "8 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.slow
def test_a_feed_is_refused_with_the_limit(content, mapping, message):
    assert message in str(refusal(read, content(), mapping=mapping))


@pytest.mark.parametrize(
    ("description", "message"),
    [
        (f'<p><a href="https://example.com/{"x" * 50_000}">' + "<p>y" * 990, "20 times its size"),
        (f'<p><a title="{"x" * 50_000}">' + "<div>y</div>" * 5000, "20 times its size"),
        (f"<p {attributes(270_000)}>y", "limit of"),
        (f"<p {attributes(100_000)}>y", "1,000 attributes"),
        (f'<p><!-- <a x=" --><b {attributes(100_000)}>"', "1,000 attributes"),
    ],
    ids=["long link", "closed blocks", "too large", "attributes", "after a comment"],
)
def test_a_costly_description_fails_alone(description, message):
    result = read(rss(item("Costly", description=f"<![CDATA[{description}]]>"), item()))
    assert titles(result) == ["Cook"]
    assert message in result.failed[0].reason


def test_a_link_that_is_left_open_is_not_copied_into_every_paragraph():
    markup = f'<p><a href="https://example.com/{"x" * 5_000}">' + "<p>y" * 500
    cleaned = clean_description(markup, "")
    assert cleaned.count("y</a>") == 500
    assert len(cleaned) < 5 * len(markup)


def test_tags_that_only_the_sanitiser_would_see_are_never_shown_to_it():
    assert simplified(f"<svg><style><b {attributes(5000)}></style></svg><p>Cook") == "<p>Cook</p>"


def test_a_long_description_is_cleaned_as_a_short_one_is():
    part = (
        '<h2 style="x">A &amp; B</h2><ul><li><a href="/a?b=1&amp;c=2" onclick="x()">é&nbsp;&lt;</a></li></ul>'
        '<font size=2>Text<br><img src="/a.png" alt=\'"\'></font><script>x()</script><table><tr><td>1</table>'
    )
    base = "https://example.com/"
    assert clean_description(part * 500, base) == clean_description(part, base) * 500


def test_unclosed_tags_in_a_short_field_are_only_dropped():
    text = "<p>" + "".join(f"<b a{n}>" for n in range(2000)) + "<p>y" * 5000
    assert plain_text(text, 4000).startswith("y y y")


def test_a_field_that_is_repeated_without_end_is_cut():
    listing = only(rss(f"<item><title>Cook</title>{'<category>Food</category>' * 20_000}</item>"))
    assert listing.category.startswith("Food")


@pytest.mark.parametrize(
    "entry",
    ["<x/><x/><item/>", "<x/><group><x/><item/><x/></group>", "<w><x/><x/><x/><a><item/></a>"],
    ids=["siblings", "wrappers", "ever deeper"],
)
def test_what_lies_between_items_is_let_go(entry):
    feed = f"<all>{entry * 100}{'</w>' * 100 * entry.count('<w>')}</all>"
    for element in stream(Document(BytesIO(feed.encode()), Limits()), "item"):
        earlier = element.xpath("count(preceding::*)")
        assert earlier < 30


def test_items_off_the_mappings_path_do_not_count_as_a_stretch():
    old = f"<ad><role>{'x' * 100_000}</role></ad>" * 110
    mapping = {"format": "xml", "items": "open/ad", "fields": {"title": "role"}}
    assert (
        only(f"<all><old>{old}</old><open><ad><role>Cook</role></ad></open></all>", mapping=mapping).title
        == "Cook"
    )


def test_a_large_thing_is_not_copied_into_every_posting():
    employer = {"@id": "#us", "name": ["Osprey"] * 50_000}
    postings = [
        {"@type": "JobPosting", "title": str(n), "hiringOrganization": {"@id": "#us"}} for n in range(9)
    ]
    assert [one.company for one in read(json.dumps([employer, *postings])).listings] == [None] * 9


def test_control_characters_leave_a_description_however_they_are_written():
    feed = json_feed({"title": "Cook", "content_html": "<p>A\x1b\x7f\x81&#27;&#x7;&#141;B</p>"})
    assert only(feed).description == "<p>AB</p>"


@pytest.mark.slow
def test_a_short_run_of_the_fuzzer():
    assert [fault for seed in range(60) for fault in fuzzing.faults(seed)] == []


@pytest.mark.parametrize("base", ["", "https://example.com/"])
@pytest.mark.parametrize("control", ["\x01", "\x7f", "\x81", "&#1;", "\ud800"])
def test_removing_a_control_character_makes_no_script(control, base):
    links = f'<a href="java{control}script:x()">A</a><a href="{control}javascript:x()">B</a>'
    cleaned = clean_description(f"<p>{links}<{control}script>x()", base)
    assert '"javascript:' not in cleaned
    assert "<script" not in cleaned
