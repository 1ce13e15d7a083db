"""Short fields, such as a title or a company: one line of plain text that PostgreSQL will take."""

import html
import re
import unicodedata
from functools import lru_cache

SHORT_TEXT_LENGTH = 500
_USUAL_LENGTH = 100

# A terminal's colour code is removed whole, or "[32m" would be left.
_UNSTORABLE = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Normalising takes time with the square of a run of accents, so no run is normalised whole.
_WORD = re.compile(r"\S{1,200}")
# The semicolon is required, or "Sales&notes" would become "Sales¬es".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
_TAG_NAMES = (
    "a|b|br|div|em|embed|font|h[1-6]|hr|i|iframe|img|li|link|meta|object|ol|p|script|span|strong|style|svg"
    "|table|u|ul"
)
# Only known tags show that a text is HTML, so that "List<String>" and "<jobs@example.com>" stay text.
MARKUP = re.compile(rf"<(?:(?:{_TAG_NAMES})(?:[\s/][^<>]*)?|/[a-z][\w:]*\s*)>|<!--", re.IGNORECASE)
_BREAK = re.compile(r"<(?=/?(?:br|p|div|li|td|h[1-6])\b)", re.IGNORECASE)
_TAG = re.compile(
    r"""<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)|</?[a-z](?:="[^<"]*"|[^<>])*+>""",
    re.IGNORECASE | re.DOTALL,
)


def one_line(text: str, length: int = SHORT_TEXT_LENGTH) -> str:
    """One line of at most `length` characters, with no control character or lone surrogate."""
    if text.isascii() and text.isprintable():
        text = " ".join(text.split())
    else:
        # Normalising joins at most four characters into one, so what is cut here would be cut anyway.
        start = " ".join(_UNSTORABLE.sub("", text).split())[: 4 * length + 1]
        text = _WORD.sub(lambda word: unicodedata.normalize("NFC", word[0]), start)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def plain_text(text: str, length: int = SHORT_TEXT_LENGTH) -> str | None:
    """A field as a reader should see it: one line with no tags, entities or garbled accents."""
    if not text:
        return None
    return (_plain_recent if len(text) <= _USUAL_LENGTH else _plain)(text, length)


def _plain(text: str, length: int) -> str | None:
    text = text[: 10 * length]
    if "&" in text:
        # Twice, because WordPress escapes values that are already escaped.
        text = unescape(unescape(text))
    if not text.isascii():
        text = _fix_encoding(text)
    if "<" in text and MARKUP.search(text):
        text = unescape(_TAG.sub("", _BREAK.sub(" <", _UNSTORABLE.sub("", text))))
    return one_line(text, length) or None


# A feed repeats its companies, places and categories.
_plain_recent = lru_cache(maxsize=8192)(_plain)


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


@lru_cache(maxsize=512)
def _fix_encoding(text: str) -> str:
    """Mends text that was encoded twice, and Windows' quotes that came as control characters."""
    import ftfy

    return ftfy.fix_encoding(text)
