"""Streaming the rows of a CSV file as spreadsheets save it."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from importer.errors import FeedError, cut_short
from importer.http.limits import MB
from importer.reading.document import Document
from importer.reading.page import listed

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
_LONGEST_LINE = 10 * MB

# The default, 128 KB, is less than a description can be.
csv.field_size_limit(_LONGEST_LINE)


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").replace("_", " ").casefold().split())


def read_rows(document: Document, columns: list[str]) -> Iterator[tuple[dict[str, str], str]]:
    """Each row by column key, with what is wrong with it or ""."""
    delimiter, header = _find_header(document.head, columns)
    return _rows(document, delimiter, header)


def _find_header(head: str, columns: list[str]) -> tuple[str, list[str]]:
    """The delimiter is the one that reveals the mapped columns, in a row that may come after a title."""
    wanted = set(map(column_key, columns))
    candidates = [
        (delimiter, row)
        for delimiter in _DELIMITERS
        for row in islice(
            csv.reader(io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=True),
            _ROWS_BEFORE_HEADER,
        )
    ]
    delimiter, row = max(
        candidates, key=lambda c: (len(wanted.intersection(map(column_key, c[1]))), len(c[1]))
    )
    header = [column_key(name) for name in row]
    if missing := [column for column in columns if column_key(column) not in header]:
        raise FeedError(f"The CSV has no column {listed(missing)}; its columns are {listed(row)}.")
    if repeated := [column for column in columns if header.count(column_key(column)) > 1]:
        raise FeedError(f"The CSV has more than one column {listed(repeated)}.")
    return delimiter, header


def _rows(document: Document, delimiter: str, header: list[str]) -> Iterator[tuple[dict[str, str], str]]:
    # Strict decoding: CSV cannot declare its encoding, so a wrong one would spoil every accent unnoticed.
    lines = _lines(document.chunks(errors="strict"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    below_header = False
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if len(row) == len(header) and all(
                column_key(a[:200]) == b for a, b in zip(row, header, strict=True)
            ):
                below_header = True
            elif below_header and any(cells):
                fault = f"Line {reader.line_num} has more cells than the header: is a quote missing?"
                yield dict(zip(header, cells, strict=False)), fault if any(cells[len(header) :]) else ""
    except csv.Error as error:
        if "end of data" in str(error):
            raise cut_short("its CSV ends inside a quoted cell") from None
        raise FeedError(f"The feed's CSV is damaged at line {reader.line_num}: {error}.") from None


def _lines(chunks: Iterable[str]) -> Iterator[str]:
    pending = ""
    for chunk in chunks:
        *lines, pending = io.StringIO(pending + chunk, newline="").readlines() or [""]
        if len(pending) > _LONGEST_LINE:
            raise FeedError("The feed has a line longer than the limit of 10 MB.")
        yield from lines
    yield pending
