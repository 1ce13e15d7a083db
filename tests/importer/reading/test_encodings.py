import pytest

from tests.feedserver import Reply
from tests.importer.reading.helpers import fetch, item, json_feed, only, read, refusal, rss, titles

TITLE = "Crème Chef – €15"
FEED = rss(item(TITLE))


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>{FEED}'


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("UTF-16", "utf-8"),
        ("Windows-1252", "cp1252"),
        ("ISO-8859-1", "cp1252"),
        ("ISO-8859-1", "utf-8-sig"),
    ],
)
def test_a_declared_encoding(label, encoding):
    assert only(declared(label).encode(encoding)).title == TITLE


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (FEED.encode("cp1252"), "text/xml; charset=windows-1252"),
        (FEED.encode("utf-16-le"), 'application/rss+xml; charset="UTF-16LE"'),
        (FEED.encode(), "text/xml"),
        (declared("UTF-8").encode(), "text/xml; charset=ISO-8859-1"),
    ],
)
def test_the_header_counts_only_where_the_document_is_silent(server, body, content_type):
    assert titles(fetch(server.serve("/", Reply(body, headers={"Content-Type": content_type})))) == [TITLE]


def test_a_meta_tag_in_a_description_is_not_the_encoding_of_the_feed():
    body = "<meta charset=windows-1252><p>Cook</p>"
    assert only(rss(item(TITLE, description=f"<![CDATA[{body}]]>"))).title == TITLE
    assert only(json_feed({"title": "@", "content_html": body}).replace("@", TITLE)).title == TITLE


def test_a_page_states_its_encoding_in_a_meta_tag():
    posting = f'<script type="application/ld+json">{{"@type": "JobPosting", "title": "{TITLE}"}}</script>'
    assert only(f'<!DOCTYPE html>\n<meta charset="windows-1252">{posting}'.encode("cp1252")).title == TITLE


def test_a_stray_byte_costs_one_character_and_the_preview_says_so():
    first, second = read(rss(item("Caf?"), item(TITLE)).encode().replace(b"?", b"\xe9")).entries
    assert (first.title, second.title) == ("Caf\ufffd", TITLE)
    assert "encoding" in first.warnings[0]
    assert not second.warnings


def test_a_mapping_overrules_a_wrong_declaration():
    mapping = {"format": "xml", "items": "item", "fields": {"title": "title"}, "encoding": "cp1252"}
    assert only(declared("UTF-8").encode("cp1252"), mapping=mapping).title == TITLE


def test_an_unknown_encoding_is_named():
    assert 'unknown encoding, "klingon"' in str(refusal(read, declared("klingon")))


def test_control_characters_stand_for_what_windows_has_there():
    listing = only(rss(item("Don\x92t pay \x805", description="Don\x92t\x85 pay \x805")))
    assert (listing.title, listing.description) == ("Don’t pay €5", "<p>Don’t… pay €5</p>")


def test_a_short_field_that_was_encoded_twice():
    listing = only(rss(item("Chefâ\x80\x99s aide", location="SÃ£o Paulo", company="SÃO JOÃO")))
    assert (listing.title, listing.location, listing.company) == ("Chef’s aide", "São Paulo", "SÃO JOÃO")


@pytest.mark.parametrize("charset", ["ISO-8859-1", "utf-16", "klingon"])
def test_json_is_utf8_whatever_the_header_says(server, charset):
    body = json_feed({"id": "@", "title": "Cook"}).replace("@", TITLE).encode()
    url = server.serve("/", Reply(body, headers={"Content-Type": f"application/json; charset={charset}"}))
    assert fetch(url).listings[0].source_id == TITLE
