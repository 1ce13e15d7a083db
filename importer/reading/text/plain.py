"""Short fields: one line of plain text that PostgreSQL will take."""

import html
import re
import unicodedata

import nh3

SHORT_TEXT_LENGTH = 500

# A terminal's colour code goes whole, or "[32m" would be left.
_UNSTORABLE = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
# The semicolon is required, or "Sales&notes" would become "Sales¬es".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
_TAG_NAMES = (
    "a|b|br|div|em|embed|font|h[1-6]|hr|i|iframe|img|li|link|meta|object|ol|p|script|span|strong|style|svg"
    "|table|u|ul"
)
# Known tags only, so that "List<String>" and "<jobs@example.com>" stay text.
MARKUP = re.compile(rf"<(?:(?:{_TAG_NAMES})(?:[\s/][^<>]*)?|/[a-z][\w:]*\s*)>|<!--", re.IGNORECASE)
_BREAK = re.compile(r"<(?=/?(?:br|p|div|li|td|h[1-6])\b)", re.IGNORECASE)


def one_line(text: str, length: int = SHORT_TEXT_LENGTH) -> str:
    """One line of at most `length` characters, with no control character or lone surrogate."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNSTORABLE.sub("", text))
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def plain_text(text: str, length: int = SHORT_TEXT_LENGTH) -> str | None:
    if not text:
        return None
    text = text[: 10 * length]
    if "&" in text:
        # Twice, because WordPress escapes values that are already escaped.
        text = unescape(unescape(text))
    if "<" in text and MARKUP.search(text):
        text = unescape(nh3.clean(_BREAK.sub(" <", _UNSTORABLE.sub("", text)), tags=set()))
    return one_line(text, length) or None


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
