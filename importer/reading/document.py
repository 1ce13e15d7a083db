"""A downloaded or local file, read as text: decompressed, decoded and held to the size limits."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import IO

from importer.errors import FeedError, cut_short
from importer.http.limits import Limits

_CHUNK_BYTES = 128 * 1024
_GZIP = b"\x1f\x8b"
_SIGNATURES = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
# A <meta> counts only in an HTML page, and not in the description of a feed's first item.
_DECLARATION = re.compile(
    rb"""\s*(?:<\?xml[^>]*encoding|<(?:!doctype html|!--|html|head).*?<meta[^>]*charset)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)
# JSON is UTF-8 by its standard, whatever charset a server names for it.
_JSON = re.compile(rb"\s*[{\[](?!\0)")


class Document:
    """The bytes of one page of a feed. They can be read as often as needed, until `text` closes the file."""

    def __init__(self, file: IO[bytes], limits: Limits, url: str = "", charset: str | None = None) -> None:
        self.file = file
        self.limits = limits
        self.url = url
        self.charset = charset
        # The encoding that the feed's mapping names, for a feed that states none or a wrong one.
        self.chosen_encoding: str | None = None
        self.size = file.seek(0, io.SEEK_END)
        # How far the file has been read, which shows an import's progress.
        self.position = 0
        # How much of it is held in memory, which is bounded over all of a feed's pages.
        self.held_bytes = 0
        # True if only the closing of the connection ended the download, so that a cut would not show.
        self.may_be_cut = False
        # A feed can have hundreds of pages, so a file that has been read whole is closed, unless this is set.
        self.stays_open = False

    @cached_property
    def head(self) -> str:
        """The start of the text, enough to tell the format."""
        return next(self.chunks(), "")

    def text(self) -> str:
        """All of the text, for the formats that cannot be streamed. The file is closed afterwards."""
        text = "".join(self.chunks(limit="max_json_bytes"))
        self.note_held(len(text))
        return text

    def note_held(self, size: int) -> None:
        """Records that the content is in memory now, and closes the file."""
        self.held_bytes = size
        if not self.stays_open:
            self.file.close()

    def is_longer_than(self, size: int) -> bool:
        """Whether the content has more bytes than this, after decompression."""
        return any(total > size for total in accumulate(map(len, self.utf8_chunks())))

    def chunks(self, limit: str = "max_bytes", errors: str = "replace") -> Iterator[str]:
        with _reporting_damage():
            yield from codecs.iterdecode(self._bytes(limit), self._encoding, errors)

    def utf8_chunks(self) -> Iterator[bytes]:
        """The text as UTF-8. Nearly every feed is that already, and is passed on unchecked."""
        if self._encoding in ("utf-8", "utf-8-sig"):
            with _reporting_damage():
                yield from self._bytes("max_bytes")
        else:
            yield from (chunk.encode("utf-8", "ignore") for chunk in self.chunks())

    @cached_property
    def _encoding(self) -> str:
        with _reporting_damage():
            return _stated_encoding(self._decompressed().read(1024), self.charset, self.chosen_encoding)

    def _bytes(self, limit: str) -> Iterator[bytes]:
        stream = self._decompressed()
        total = 0
        while data := stream.read(_CHUNK_BYTES):
            total += len(data)
            if max(total, self.size) > getattr(self.limits, limit):
                raise FeedError(f"The feed is larger than {self.limits.describe(limit)}.")
            position = self.position = self.file.tell()
            yield data
            # Another reader of this document may have moved the file's position meanwhile.
            self.file.seek(position)

    def _decompressed(self) -> IO[bytes] | gzip.GzipFile:
        stream: IO[bytes] | gzip.GzipFile = self.file
        # Twice, because a server may compress a .gz file again.
        for _ in range(2):
            stream.seek(0)
            if stream.read(2) == _GZIP:
                stream.seek(0)
                stream = gzip.GzipFile(fileobj=stream, mode="rb")
        stream.seek(0)
        return stream


def _stated_encoding(start: bytes, charset: str | None, chosen: str | None) -> str:
    """The encoding that the byte order mark states, else the user, else the document, else the server."""
    for signature, encoding in _SIGNATURES.items():
        if start.startswith(signature):
            return encoding
    declared = _DECLARATION.match(start)
    # A declaration that reads as ASCII is not in UTF-16, whatever it says.
    if declared and not declared[1].lower().startswith(b"utf-16"):
        charset = declared[1].decode()
    charset = chosen or (None if _JSON.match(start) else charset)
    try:
        "".encode(charset or "utf-8")
        name = codecs.lookup(charset or "utf-8").name
    except (LookupError, ValueError):
        raise FeedError(f'The feed states an unknown encoding, "{charset!s:.40}".') from None
    # What is labelled Latin-1 is Windows-1252 in practice, and browsers read it so too.
    return {"iso8859-1": "cp1252", "ascii": "utf-8"}.get(name, name)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise cut_short("its gzip data ends early") from None
    except (gzip.BadGzipFile, zlib.error):
        raise FeedError("The feed's gzip data is damaged.") from None
    except UnicodeError as error:
        if "unexpected end" in str(error) or "truncated" in str(error):
            raise cut_short("it ends in the middle of a character") from None
        raise FeedError(
            'The feed is not valid text in its encoding: save it as UTF-8, or set "encoding" in its mapping.'
        ) from None
