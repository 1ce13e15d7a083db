"""Faults that real XML feeds have are mended. Other damage fails the import, and is never read past."""

import pytest

from tests.importer.reading.helpers import item, only, read, refusal, rss, titles

AFTER = item("R&amp;D Lead", link="https://example.com/?a=1&amp;b=2")
LONG = "word " * 200


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Head \x1eCook", "Head Cook"),
        ("Head &#x1E;Cook", "Head Cook"),
        ("Head \0Cook\uffff", "Head Cook"),
        ("Head&nbsp;Cook", "Head Cook"),
        ("Caf&eacute; Cook", "Café Cook"),
        ("Fish & Chips", "Fish & Chips"),
        ("AT&T; Q&A", "AT&T; Q&A"),
        ("Cook, < 20 hours", "Cook, < 20 hours"),
        ("Children&#146;s Cook &#150; Nights", "Children’s Cook – Nights"),
        ("Cook &#x1F373;", "Cook 🍳"),
        ("<![CDATA[Fish & Chips &amp; Peas]]>", "Fish & Chips & Peas"),
        ("<x:b>Head</x:b> Cook", "Head Cook"),
    ],
)
def test_a_faulty_item_and_the_one_after_it_keep_their_text(written, title):
    result = read(rss(item(written), AFTER))
    assert titles(result) == [title, "R&D Lead"]
    assert result.listings[1].link == "https://example.com/?a=1&b=2"


@pytest.mark.parametrize("start", ["\n\n  ", "\ufeff\n", "\ufeff\ufeff"])
def test_space_before_the_declaration(start):
    assert titles(read(f'{start}<?xml version="1.0"?>{rss(item(), AFTER)}')) == ["Cook", "R&D Lead"]


def test_an_undeclared_prefix():
    assert only(rss(item(**{"job_listing:company": "Osprey"}))).company == "Osprey"


def test_faults_are_mended_wherever_a_chunk_ends(monkeypatch):
    body = f"<![CDATA[<p>é &amp; {LONG}</p>]]>"
    feed = rss(*(item("Café &eacute; & co", guid=n, description=body) for n in range(9)))
    whole = read(feed).listings
    for size in (61, 257, 1201):
        monkeypatch.setattr("importer.reading.document._CHUNK_BYTES", size)
        assert read(feed).listings == whole
    assert [listing.title for listing in whole] == ["Café é & co"] * 9


def test_damage_is_reported_with_its_line():
    first = item(description=f"<![CDATA[{LONG}\n\n{LONG}]]>")
    assert "damaged at line 4" in str(refusal(read, rss(first, "\n<item><title>A</b></item>", AFTER)))


def test_damage_is_noticed_after_hundreds_of_undeclared_prefixes():
    noisy = [item(guid=n, **{"x:y": "z"}) for n in range(300)]
    assert "damaged" in str(refusal(read, rss(*noisy, "<item><title>A</b></item>", AFTER)))
    assert "cut short" in str(refusal(read, rss(*noisy).removesuffix("</channel></rss>")))


@pytest.mark.parametrize("missing", [1, 6, 16, 30])
def test_a_feed_that_ends_early_is_cut_short(missing):
    error = refusal(read, rss(item(), AFTER)[:-missing])
    assert "cut short" in str(error)
    assert error.retryable


def test_no_entity_is_read_from_a_file_or_the_network(tmp_path, server):
    (tmp_path / "private").write_text("confidential")
    doctype = (
        f'<!DOCTYPE rss SYSTEM "{server.url("/dtd")}" [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">'
        f'<!ENTITY web SYSTEM "{server.url("/entity")}"><!ENTITY own "expanded">]>'
    )
    assert only(doctype + rss(item("Cook &file; &web; &own;"))).title == "Cook &file; &web; &own;"
    assert not server.requests


@pytest.mark.parametrize("declaration", ['SYSTEM "{}"', '[<!ENTITY % outside SYSTEM "{}">%outside;]'])
def test_no_dtd_is_read_from_a_file(tmp_path, declaration):
    (tmp_path / "broken.dtd").write_text("<!not a declaration")
    doctype = f"<!DOCTYPE rss {declaration.format((tmp_path / 'broken.dtd').as_uri())}>"
    assert only(doctype + rss(item())).title == "Cook"
