"""Descriptions: HTML that is safe to show, whether the feed sent HTML, escaped HTML or plain text."""

import html
import re
from functools import lru_cache

import nh3
from lxml import etree

from importer.errors import BadItem
from importer.reading.text.plain import MARKUP, unescape

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_BLOCK = re.compile(r"<(?:p|br|div|li|h[1-6]|table|pre|blockquote)\b")
_BLANK_LINE = re.compile(r"\n\s*\n")
_SCHEMES = {"http", "https", "mailto", "tel"}
_MANY_TAGS = 1000


def clean_description(text: str, base_url: str) -> str | None:
    text = _as_html(text.encode("utf-8", "ignore").translate(None, _CONTROLS).decode())
    if text.count("<") > _MANY_TAGS:
        text = _balanced(text)
    cleaned = _cleaner(base_url).clean(text).strip()
    if not _BLOCK.search(cleaned):
        # With only inline tags, as WordPress stores a post, the line breaks are the layout.
        cleaned = cleaned.replace("\n", "<br>")
    return cleaned or None


def text_to_html(text: str) -> str:
    """Plain text as paragraphs, with its line breaks kept."""
    paragraphs = _BLANK_LINE.split("\n".join(html.escape(text, quote=False).splitlines()))
    lines = ("<br>".join(line.strip() for line in part.strip().split("\n")) for part in paragraphs)
    return "".join(f"<p>{paragraph}</p>" for paragraph in lines if paragraph)


def _as_html(text: str) -> str:
    if MARKUP.search(text):
        return text
    text = unescape(text)
    return text if MARKUP.search(text) else text_to_html(text)


def _balanced(text: str) -> str:
    """The sanitiser's time grows with the square of the nesting, which libxml2 bounds."""
    parser = etree.HTMLParser(encoding="utf-8")
    root = etree.fromstring(f"<div>{text}</div>".encode(), parser)
    if any(entry.type_name == "ERR_RESOURCE_LIMIT" for entry in parser.error_log):
        raise BadItem("The description is nested deeper than the limit of 256 levels.")
    return etree.tostring(root, encoding="unicode", method="html")


@lru_cache(maxsize=64)
def _cleaner(base_url: str) -> nh3.Cleaner:
    try:
        return nh3.Cleaner(url_schemes=_SCHEMES, url_relative=("rewrite_with_base", base_url))
    except ValueError:
        # With no usable base, a relative link would point into the site that shows the listing.
        return nh3.Cleaner(url_schemes=_SCHEMES, url_relative="deny")


def section(heading: str, body: str) -> str:
    """One part of a description that a feed sends in parts."""
    if not body:
        return ""
    title = f"<h3>{html.escape(unescape(heading), quote=False)}</h3>" if heading else ""
    return title + _as_html(body)
