"""Mending the faults that real XML feeds have, before the parser sees them.

The parser's own recovery is no substitute: after one such fault it drops every later "&".
"""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import islice

from importer.errors import FeedError

_OPEN, _CLOSE = b"<![CDATA[", b"]]>"
_SPACES = bytes.maketrans(b"\x0b\x0c", b"\n\n")
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r\x0b\x0c")
_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)*(\s*)(?:<\?xml\s[^>]*>)?")
# The references that need no mending. By 128 to 159, publishers mean the quotes and dashes of Windows-1252.
_SOUND_REFERENCE = (
    rb"(?:amp|lt|gt|quot|apos|#0*(?:9|1[03]|3[2-9]|[4-9]\d|(?!12[89];|1[3-5]\d;)[1-9]\d{2,3})|#x[AD]);"
)
_REFERENCE = re.compile(rb"&(?!%s)(?:(#\d{1,8}|#[xX][\da-fA-F]{1,8}|\w{1,32});)?" % _SOUND_REFERENCE)
_BARE_LESS_THAN = re.compile(rb"<(?=[\s\d=$<>-]|\xc2\xa3|\xe2\x82\xac)")
# A tag that has not ended by the next "<". It is fatal, except in a comment, but the parser reads on, and
# searches all that follows for the end of each one.
_UNENDED_TAG = re.compile(rb"""<(?!!--|/?[\w:]++>)(?:[^<>"']++|"[^<"]*+"?|'[^<']*+'?)*+(?=<)""")
_MOST_UNENDED_TAGS = 100


def repair(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A mended piece for each chunk of UTF-8. A piece is empty while a CDATA section is open."""
    unended: list[bytes] = []
    for piece in _whole_pieces(chunks):
        mended, markup = _mend(_decoded(piece).encode())
        unended += (tag[0] for tag in islice(_UNENDED_TAG.finditer(markup), _MOST_UNENDED_TAGS + 1))
        if len(unended) > _MOST_UNENDED_TAGS:
            raise FeedError(
                f"The feed's XML is damaged: more than the limit of {_MOST_UNENDED_TAGS} tags have no end, "
                f'such as "{xml_text(unended[0][:60])}".'
            )
        yield mended


def _whole_pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    pending = b""
    for number, chunk in enumerate(chunks):
        data = chunk.translate(_SPACES, _CONTROLS)
        # The XML declaration is dropped: a blank line before it is fatal, and the text is UTF-8 by now.
        pending += data if number else _DECLARATION.sub(rb"\1", data)
        cut = _safe_end(pending)
        yield pending[:cut]
        pending = pending[cut:]
    yield pending


def xml_text(data: bytes) -> str:
    """UTF-8 as text, without the characters that XML forbids."""
    return _decoded(data.translate(_SPACES, _CONTROLS))


def _decoded(data: bytes) -> str:
    text = data.decode(errors="replace")
    # Searching for these is far quicker than a replacement that finds nothing.
    return text.replace("\ufffe", "").replace("\uffff", "") if "\ufffe" in text or "\uffff" in text else text


def _safe_end(data: bytes) -> int:
    """The last position that is inside neither a CDATA section nor a reference."""
    still_open = data.find(_OPEN, data.rfind(_CLOSE) + 1)
    return still_open if still_open >= 0 else data.rfind(b">") + 1


def _mend(data: bytes) -> tuple[bytes, bytes]:
    """The mended data, and the same without its CDATA sections."""
    first, *rest = data.split(_OPEN)
    sections = [part.partition(_CLOSE) for part in rest]
    # NUL has been removed, so it can stand for the CDATA sections while all between them is mended at once.
    outside = b"\0".join([first, *[section[2] for section in sections]])
    mended = _BARE_LESS_THAN.sub(b"&lt;", _REFERENCE.sub(_resolve, outside)).replace(_CLOSE, b"]]&gt;")
    if mended == outside:
        return data, mended
    first, *rest = mended.split(b"\0")
    return _OPEN.join(
        [first, *[s[0] + s[1] + after for s, after in zip(sections, rest, strict=True)]]
    ), mended


def _resolve(found: re.Match[bytes]) -> bytes:
    name = (found[1] or b"").decode()
    if name.startswith("#") or f"{name};" in html5:
        return xml_text(html.escape(html.unescape(f"&{name};")).encode()).encode()
    return b"&amp;" + found[0][1:]
