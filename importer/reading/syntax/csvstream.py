"""Streaming the rows of a CSV file as spreadsheets save it."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from importer.errors import FeedError, cut_short
from importer.reading.document import Document
from importer.reading.syntax.stretch import LONGEST_STRETCH, Stretch
from importer.reading.text.joining import listed

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
# A spreadsheet can be saved with all of its million rows, nearly all of them blank.
_MOST_BLANK_ROWS = 1_100_000
# A spreadsheet has at most 16,384 columns.
_MOST_CELLS = 20_000

# The default, 128 KB, is less than a description can be.
csv.field_size_limit(LONGEST_STRETCH)


class Header(NamedTuple):
    delimiter: str
    names: list[str]


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    """The form in which the names of columns are compared."""
    return " ".join(name.replace("\ufeff", "").replace("_", " ").casefold().split())


def find_header(document: Document, score: Callable[[list[str]], int]) -> Header:
    """The row that scores best, under any delimiter. It may come after a title or blank rows."""
    candidates = (
        Header(delimiter, row)
        for delimiter in _DELIMITERS
        for row in islice(
            csv.reader(io.StringIO(document.head, newline=""), delimiter=delimiter, skipinitialspace=True),
            _ROWS_BEFORE_HEADER,
        )
    )
    return max(
        candidates, key=lambda row: (score(row.names), sum(map(bool, row.names))), default=Header(",", [])
    )


def read_rows(document: Document, columns: list[str]) -> "Rows":
    """The rows below the header that has these columns."""
    wanted = set(map(column_key, columns))
    header = find_header(document, lambda names: len(wanted.intersection(map(column_key, names))))
    keys = [column_key(name) for name in header.names]
    if missing := [column for column in columns if column_key(column) not in keys]:
        raise FeedError(f"The CSV has no column {listed(missing)}; its columns are {listed(header.names)}.")
    if repeated := [column for column in columns if keys.count(column_key(column)) > 1]:
        raise FeedError(f"The CSV has more than one column {listed(repeated)}.")
    return Rows(document, header)


class Rows(Iterator[tuple[dict[str, str], str]]):
    """Each row's cells by column key, with a sentence on what is wrong with the row, or ""."""

    def __init__(self, document: Document, header: Header) -> None:
        self._document = document
        self.header = header
        self._keys = [column_key(name) for name in header.names]
        self._stretch = Stretch()
        self._lacks_line_break = False
        self._reader = csv.reader(
            self._lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True
        )
        self._rows = self._below_header()
        # Once the rows have been read: a sentence if the file seems to be cut short, or "".
        self.gap = ""

    def __next__(self) -> tuple[dict[str, str], str]:
        try:
            return next(self._rows)
        except csv.Error as error:
            if "end of data" in str(error):
                raise cut_short("its CSV ends inside a quoted cell") from None
            raise FeedError(f"The feed's CSV is damaged at line {self._reader.line_num}: {error}.") from None

    def _below_header(self) -> Iterator[tuple[dict[str, str], str]]:
        width = len(self._keys)
        # Some files leave out a row's last cells when they are empty, so a short row is not always a cut one.
        has_short_rows = is_below_header = False
        for cells in self._filled_rows():
            if len(cells) == width and all(
                column_key(a[:200]) == b for a, b in zip(cells, self._keys, strict=True)
            ):
                is_below_header = True
            elif is_below_header:
                fault = ""
                is_short = any(self._keys[len(cells) :])
                if any(cells[width:]):
                    fault = (
                        f"Line {self._reader.line_num} has more cells than the header: is a quote missing?"
                    )
                elif (
                    is_short and self._lacks_line_break and (self._document.may_be_cut or not has_short_rows)
                ):
                    self.gap = f"The CSV ends in the middle of a row, on line {self._reader.line_num}."
                    fault = f"{self.gap} If the row is whole, end it with a line break."
                has_short_rows = has_short_rows or is_short
                yield dict(zip(self._keys, cells, strict=False)), fault
        if self._lacks_line_break and self._document.may_be_cut and not self.gap:
            self.gap = (
                "The CSV may be cut short: it has no final line break, and its server states no length."
            )

    def _filled_rows(self) -> Iterator[list[str]]:
        blank = 0
        for row in self._reader:
            self._stretch.end()
            if len(row) > _MOST_CELLS:
                raise FeedError(f"A row of the feed's CSV has more than the limit of {_MOST_CELLS:,} cells.")
            if any(cells := [cell.strip() for cell in row]):
                # Some programs write a blank row after each row, and those do not count.
                blank -= 1
                yield cells
            elif (blank := blank + 1) > _MOST_BLANK_ROWS:
                raise FeedError(f"The feed's CSV has more than the limit of {_MOST_BLANK_ROWS:,} blank rows.")

    def _lines(self) -> Iterator[str]:
        pending = ""
        # CSV cannot declare its encoding, so without strict decoding a wrong one would spoil every accent.
        for chunk in self._document.chunks(errors="strict"):
            self._stretch.add(len(chunk))
            *lines, pending = io.StringIO(pending + chunk, newline="").readlines() or [""]
            yield from lines
        self._lacks_line_break = not pending.endswith(("\n", "\r"))
        yield pending
