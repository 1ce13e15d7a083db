"""Titles are plain text, descriptions are safe HTML, links are http(s), and a bad value harms only itself."""

import pytest

from tests.importer.reading.helpers import fetch, item, json_feed, only, read, rss, titles

REL = 'rel="noopener noreferrer"'


def listing(**fields):
    return only(json_feed({"id": "1", "title": "Cook", **fields}))


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("<b>Head</b><br>Cook<script>alert(1)</script>", "Head Cook"),
        ("Sales &amp;amp; Marketing", "Sales & Marketing"),
        ("Developer, List<String>", "Developer, List<String>"),
        ("Sales&notes", "Sales&notes"),
        ("  Head\n\tCook\x1b ", "Head Cook"),
        ("\x1b[1;32mCook\x1b[0m", "Cook"),
        ("Cafe\u0301 Cook", "Café Cook"),
        ("Co\0ok\ud83d", "Cook"),
        ("x" * 10_000, "x" * 499 + "…"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_title(written, title):
    found = listing(title=written, content_text="Cook.")
    assert (found.title, found.description) == (title, "<p>Cook.</p>")


@pytest.mark.parametrize(
    ("written", "description"),
    [
        ('<p onclick="x()" style="top:0">Hi<script>x()</script></p><iframe src="/"></iframe>', "<p>Hi</p>"),
        ('<p><a href="javascript:x()">Hi</a></p>', f"<p><a {REL}>Hi</a></p>"),
        ("&lt;p&gt;R&amp;amp;D&lt;script&gt;x()&lt;/script&gt;&lt;/p&gt;", "<p>R&amp;D</p>"),
        ("&lt;p&gt;Write &amp;lt;b&amp;gt;&lt;/p&gt;", "<p>Write &lt;b&gt;</p>"),
        ("<p>Write &lt;b&gt;</p>", "<p>Write &lt;b&gt;</p>"),
        ("One\r\nTwo\n\nAsk <hr@example.com>", "<p>One<br>Two</p><p>Ask &lt;hr@example.com&gt;</p>"),
        ("<b>Tasks</b>\nCook", "<b>Tasks</b><br>Cook"),
        ("<p>A\0B\udc00</p>", "<p>AB</p>"),
        (" \n ", None),
    ],
    ids=lambda text: ascii(text)[:20],
)
def test_a_description(written, description):
    assert listing(content_html=written).description == description


@pytest.mark.parametrize(
    ("written", "link"),
    [
        ("javascript:alert(1)", None),
        ("mailto:hr@example.com", None),
        ("https://", None),
        ("/with/no/base", None),
        ("https://example.com/" + "a" * 2000, None),
        ("www.example.com/1", "https://www.example.com/1"),
        ('https://example.com/a b"\0', "https://example.com/a%20b%22"),
    ],
    ids=lambda text: ascii(text)[:24],
)
def test_a_link(written, link):
    assert listing(url=written).link == link


def test_relative_links_resolve_against_the_feed(server):
    feed = rss(item(link="1", description='<![CDATA[<p><a href="/about">Us</a></p>]]>'))
    (found,) = fetch(server.serve("/open/feed.xml", feed)).listings
    assert found.link == server.url("/open/1")
    assert found.description == f'<p><a href="{server.url("/about")}" {REL}>Us</a></p>'


def test_relative_links_in_a_file_resolve_against_the_publishers_site():
    assert (
        only(rss(item(link="/1"), channel="<link>https://example.com</link>")).link == "https://example.com/1"
    )


def test_a_bad_item_fails_alone_and_says_why():
    result = read(json_feed({"id": "1"}, 7, {"id": "3", "title": "Cook"}))
    assert titles(result) == ["Cook"]
    assert [entry.reason for entry in result.failed] == [
        "The item has no title.",
        "The item is not a JSON object.",
    ]


def test_the_default_company_fills_only_a_gap():
    result = read(rss(item("Cook"), item("Baker", company="Marrow")), default_company="Osprey")
    assert [found.company for found in result.listings] == ["Osprey", "Marrow"]
