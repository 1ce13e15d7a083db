"""Descriptions: HTML that is safe to show, whether the feed sent HTML, escaped HTML or plain text."""

import codecs
import html
import re
from functools import lru_cache

from importer.errors import BadItem
from importer.reading.text.plain import MARKUP, unescape
from importer.reading.text.sanitiser import sanitiser
from importer.reading.text.simplifying import GROWS_TOO_MUCH, MOST_GROWTH, simplified

_CONTROLS = bytes([*(code for code in range(32) if code not in b"\t\n\r"), 127])
# U+0080 to U+009F in UTF-8. Publishers mean by them the quotes, dashes and € of Windows-1252.
_HIGH_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]")
_BLOCK = re.compile(r"<(?:p|br|div|li|h[1-6]|table|pre|blockquote)\b")
_BLANK_LINE = re.compile(r"\n\s*\n")
# Within both of these, no markup can keep the sanitiser busy for long. Past them, it is simplified first.
_USUAL_LENGTH = 32_000
_USUAL_TAGS = 600


def clean_description(text: str, base_url: str) -> str | None:
    """Raises BadItem for markup that is past a limit."""
    return (_clean_recent if len(text) <= _USUAL_LENGTH else _clean)(text, base_url)


def text_to_html(text: str) -> str:
    """Plain text as paragraphs, with its line breaks kept."""
    paragraphs = _BLANK_LINE.split(
        "\n".join(html.escape(text.replace("\x85", "…"), quote=False).splitlines())
    )
    lines = ("<br>".join(line.strip() for line in part.strip().split("\n")) for part in paragraphs)
    return "".join(f"<p>{paragraph}</p>" for paragraph in lines if paragraph)


def section(heading: str, body: str) -> str:
    """One part of a description that a feed sends in parts."""
    if not body:
        return ""
    title = f"<h3>{html.escape(unescape(heading), quote=False)}</h3>" if heading else ""
    return title + _as_html(body)


def _clean(text: str, base_url: str) -> str | None:
    markup = _as_html(text.replace("\0", ""))
    try:
        cleaned = _sanitised(markup, base_url)
    except UnicodeEncodeError:
        # Half of a surrogate pair is too rare to search every description for.
        cleaned = _sanitised(_without_controls(markup), base_url)
    # Control characters go last, since the sanitiser makes new ones from references such as "&#27;".
    # Stripping first means that the UTF-8 which `_without_controls` leaves is that of the final text.
    cleaned = _without_controls(cleaned.strip()).strip()
    if not _BLOCK.search(cleaned):
        # With only inline tags, as WordPress stores a post, the line breaks are the layout.
        cleaned = cleaned.replace("\n", "<br>")
    return None if cleaned in ("", "<p></p>") else cleaned


# A paid feed repeats one description for each of a job's places.
_clean_recent = lru_cache(maxsize=64)(_clean)


def _sanitised(markup: str, base_url: str) -> str:
    if len(markup) > _USUAL_LENGTH or markup.count("<") > _USUAL_TAGS:
        markup = simplified(markup)
    cleaned = sanitiser(base_url)(markup)
    if len(cleaned) > MOST_GROWTH * len(markup) + 1000:
        raise BadItem(GROWS_TOO_MUCH)
    return cleaned


def _without_controls(text: str) -> str:
    """Lone surrogates go too. Bytes are many times quicker to filter than text."""
    try:
        # Unlike `encode`, this leaves the UTF-8 with the text, so each later encoding of it is a plain copy.
        given = codecs.readbuffer_encode(text)[0]
    except UnicodeEncodeError:
        return _without_controls(text.encode("utf-8", "ignore").decode())
    data = given.translate(None, _CONTROLS)
    if b"\xc2" in data:
        data = _HIGH_CONTROLS.sub(_as_windows_meant, data)
    return text if data == given else data.decode()


def _as_windows_meant(control: re.Match[bytes]) -> bytes:
    return control[0][1:].decode("cp1252", "ignore").encode()


def _as_html(text: str) -> str:
    if MARKUP.search(text):
        return text
    text = unescape(text)
    # Plain text is often escaped twice: once by its editor, and once by the template that wrote the feed.
    return text if MARKUP.search(text) else text_to_html(unescape(text))
