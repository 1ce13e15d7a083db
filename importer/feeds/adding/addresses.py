"""Lists of addresses, as people paste them or save them from a spreadsheet."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import IO, NamedTuple

from importer.errors import FeedError
from importer.feeds import validators
from importer.feeds.models import Feed
from importer.http.limits import MB, Limits
from importer.http.secrets import MASK
from importer.reading.document import Document
from importer.reading.platforms.boards import resolve_board
from importer.reading.text.links import canonical_link

LONGEST_ADDRESS = 2000
MOST_BYTES = 5 * MB
_LONGEST_LINE = 50 * LONGEST_ADDRESS
_LINES_BEFORE_HEADING = 10
_HEADING = re.compile(r"(?:(?:feed|board|careers?)[ _]?)?(?:url|addresse?|link)s?|feeds?", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•]|\d{1,5}[.)])\s+")
_BETWEEN_ADDRESSES = re.compile(r"""(?<=[^\s,;])[,;]?\s[\s,;]*(?=["'<]?https?://)""", re.IGNORECASE)
# A file's name looks like a host's, but no host ends like this.
_BARE_HOST = re.compile(
    r"(?:[\w-]+\.)+(?!(?:xml|json|csv|tsv|rss|atom|txt|gz|html?)\b)[a-z]{2,}(?:[:/?]|$)", re.I
)
_AROUND = "\"'“”<>,;\u200b\ufeff \t\xa0"


class Line(NamedTuple):
    number: int
    address: str
    # Why it is no address. It never quotes the line, which may hold a key.
    mistake: str = ""


def text_of(file: IO[bytes]) -> str:
    """The text of a file that lists feeds. Raises ValueError."""
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"The file is larger than the limit of {MOST_BYTES // MB} MB.")
    try:
        return "".join(Document(BytesIO(content), Limits(max_bytes=MOST_BYTES)).chunks(errors="strict"))
    except FeedError:
        raise ValueError("The file is not text in UTF-8. Save it as that.") from None


def listed_addresses(text: str) -> Iterator[Line]:
    """One address a line, or a table's column of them. Blank lines, # comments and bullets are passed over."""
    for number, line in _entries(without_fences(text).splitlines()):
        if line is None:
            yield Line(number, "", "The row does not fit its table's heading. Is a quote missing?")
            continue
        line = re.split(r"(?:^|\s)#", line.strip(_AROUND))[0].strip(_AROUND)
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :]
        if line and not _HEADING.fullmatch(line):
            several = [line] if len(line) > _LONGEST_LINE else _BETWEEN_ADDRESSES.split(line)
            yield from (checked_address(number, each.strip(_AROUND)) for each in several)


def without_fences(text: str) -> str:
    """What is copied from a README often comes with its code fence. The lines keep their numbers."""
    return re.sub(r"^```\w*[ \t]*(?=\r?$)", "", text, flags=re.MULTILINE)


def _entries(lines: list[str]) -> Iterator[tuple[int, str | None]]:
    """The numbered lines. Below a heading such as `Name,URL`, only the cells of that column."""
    for start, line in enumerate(lines[:_LINES_BEFORE_HEADING], 1):
        if any(_looks_like_address(word) for word in re.split(r"[\s,;]+", line[:LONGEST_ADDRESS])):
            break
        for delimiter in ",;\t":
            names = [name.strip(_AROUND) for name in line.split(delimiter)]
            if columns := [position for position, name in enumerate(names) if _HEADING.fullmatch(name)]:
                # In `Feed,URL` both could be meant, and the name comes first.
                for number, row in enumerate(lines[start:], start + 1):
                    is_table = len(names) > 1 and len(row) <= _LONGEST_LINE
                    yield number, _cell(row, delimiter, columns[-1], len(names)) if is_table else row
                return
    yield from enumerate(lines, 1)


def _cell(row: str, delimiter: str, column: int, width: int) -> str | None:
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    if row.lstrip().startswith("#") or not row.strip(_AROUND):
        return ""
    return None if any(cells[width:]) or len(cells) <= column else cells[column]


def _looks_like_address(text: str) -> bool:
    return "://" in text or bool(_BARE_HOST.match(text.strip(_AROUND)))


def checked_address(number: int, text: str) -> Line:
    if len(text) > LONGEST_ADDRESS:
        return Line(number, "", f"An address has at most {LONGEST_ADDRESS:,} characters.")
    address = f"https://{text}" if _BARE_HOST.match(text) else text
    if (
        re.search(r'\s|"|^[^/]*//[^/@]*[,;]|[,;]https?://[^?]*$', address.partition("?")[0])
        or "\t" in address
    ):
        return Line(number, "", "Give one address a line, with nothing beside it.")
    if MASK in address:
        return Line(number, "", f"Write the key in place of {MASK}.")
    mistake = validators.objection_to_url(address)
    return Line(number, "", mistake) if mistake else Line(number, address)


def address_key(address: str) -> str:
    """Equal for two ways of writing one feed's address, such as a board's page and its API."""
    return canonical_link(resolve_board(address))


def names_by_address() -> dict[str, list[str]]:
    """The stored feeds' names, under the `address_key` of each."""
    names = defaultdict(list)
    for name, url in Feed.objects.filter(is_file=False).values_list("name", "url"):
        names[address_key(url)].append(name)
    return dict(names)


def names_reading(address: str) -> list[str]:
    return names_by_address().get(address_key(address), []) if address.isprintable() else []
