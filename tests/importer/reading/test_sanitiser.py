"""The sanitiser is held to a second one, nh3, and to a strict reading of what it writes."""

import html
import re

import nh3
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importer.reading.text.description import clean_description
from importer.reading.text.sanitiser import ATTRIBUTES, ATTRIBUTES_OF_ANY_TAG, TAGS, sanitiser

BASE = "https://board.example/jobs/feed.xml"
REL = 'rel="noopener noreferrer"'
SECOND = nh3.Cleaner(url_schemes={"http", "https", "mailto", "tel"}, url_relative=("rewrite_with_base", BASE))

USUAL = [
    *("<p>", "</p>", '<P class=a title="<b>">', "<b>", "</b>", "<span style='top:0'>", "</span>", "<br/>"),
    *("<ul><li>", "</ul>", "<font size=2>", "</font>", "<script>x()</script>", "<style>p{}</style>"),
    *(
        '<a href="/a?b=1&amp;c=2" onclick=x()>Go</a>',
        '<a href="javascript:x()">No</a>',
        "<img src=a.png alt=A>",
    ),
    *("<!-- note -->", "R&amp;D", "&nbsp;", "&#8211;", "é ", "\n", " < ", "& ", '"'),
]
ODD = [
    *(
        f"<{name}>"
        for name in ("svg", "math", "mtext", "mglyph", "noscript", "template", "select", "textarea")
    ),
    *(
        f"<{name}>"
        for name in ("xmp", "plaintext", "iframe", "form", "table", "td", "style", "title", "script")
    ),
    *("</noscript>", "</svg>", "</style>", "</textarea>", "</title>", "</table>", "<foreignObject>"),
    *("<!--", "-->", "--!>", "<![CDATA[", "]]>", "<", ">", "'", "\0", "\x01", "\x81", "&#1;", "\t", "&Tab;"),
    *('<a href="', "<img src=", '<q cite="', '<p title="', " onerror=x()", "java", "script:", "data:", "//"),
]
_TAG = re.compile(r'</?([a-z\d]+)((?: [a-z]+="[^"<>]*")*)>')


@pytest.mark.slow
@settings(max_examples=500)
@given(st.lists(st.sampled_from(USUAL), max_size=12).map("".join))
def test_usual_markup_comes_out_as_it_does_from_nh3(markup):
    assert sanitiser(BASE)(markup) == SECOND.clean(markup)


@pytest.mark.slow
@settings(max_examples=1000)
@given(st.lists(st.sampled_from(USUAL + ODD), max_size=12).map("".join), st.sampled_from(["", BASE]))
def test_any_markup_leaves_only_allowed_tags_attributes_and_links(markup, base):
    cleaned = clean_description(f"<p>{markup}", base) or ""
    assert "<" not in _TAG.sub("", cleaned)
    for tag, attributes in _TAG.findall(cleaned):
        assert tag in TAGS
        for name, value in re.findall(r'([a-z]+)="([^"]*)"', attributes.replace(REL, "")):
            assert name in ATTRIBUTES_OF_ANY_TAG.union(ATTRIBUTES.get(tag, ()))
            if name in ("href", "src", "cite"):
                assert re.match(r"(?i)\s*(?:https?://|mailto:|tel:)", html.unescape(value))


@pytest.mark.parametrize(
    ("written", "link"),
    [
        ("apply?id=1&amp;a=b", "https://board.example/jobs/apply?id=1&amp;a=b"),
        (" /a b ", "https://board.example/a%20b"),
        ("#apply", f"{BASE}#apply"),
        ("//other.example/a", "https://other.example/a"),
        ("www.other.example/a", "https://www.other.example/a"),
        ("HTTPS://Other.example/A b", "HTTPS://Other.example/A b"),
        ("mailto:hr@other.example", "mailto:hr@other.example"),
        ("tel:+4712345678", "tel:+4712345678"),
        ("ftp://other.example/a", None),
        ("http://", None),
        ("//[", None),
    ],
)
def test_a_link(written, link):
    kept = f'href="{link}" ' if link else ""
    assert sanitiser(BASE)(f'<a href="{written}">A</a>') == f"<a {kept}{REL}>A</a>"


def test_with_no_base_a_relative_link_is_dropped():
    assert sanitiser("")('<img src="/a.png"><q cite="b">A</q>') == "<img><q>A</q>"
