"""What the lists of all platforms have in common: rows that become entries, and the arithmetic of paging."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import parameter, with_parameters
from importer.reading.platforms.declaration import Entry
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.syntax.jsontree import Node


@dataclass(frozen=True)
class Rows:
    """The entries of a JSON list. Each is made when it is reached, so a long list is never held twice."""

    nodes: Node
    count: int
    adapt: Callable[[Node], RawListing | Entry]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Entry]:
        for node in self.nodes:
            if isinstance(node.value, dict):
                made = self.adapt(node)
            else:
                made = RawListing(description=str(node), fault="The item is not a JSON object.")
            yield made if isinstance(made, Entry) else Entry(made)


def rows_of(nodes: Node, marks: Iterable[str], adapt: Callable[[Node], RawListing | Entry]) -> Rows | None:
    """None unless this is a list that is empty, or in which an early row has all of the marks as members."""
    if not isinstance(nodes.value, list):
        return None
    count = len(nodes.value)
    fits = not count or any(all(mark in node for mark in marks) for node in islice(nodes, 20))
    return Rows(nodes, count, adapt) if fits else None


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """A job that has a row for each of its places becomes one entry with them all."""
    firsts: dict[str | int, Entry] = {}
    listings: dict[str | int, list[RawListing]] = {}
    for position, entry in enumerate(entries):
        key = entry.listing.id or position
        firsts.setdefault(key, entry)
        listings.setdefault(key, []).append(entry.listing)
    return [entry._replace(listing=_with_all_places(listings[key])) for key, entry in firsts.items()]


def _with_all_places(rows: list[RawListing]) -> RawListing:
    places = (place for row in rows for place in row.location.split("; "))
    country = rows[0].country if len({row.country for row in rows}) == 1 else ""
    return rows[0]._replace(location=joined(*places, separator="; "), country=country)


def number(value: object) -> int | None:
    """A count that a publisher states, or None if it is not one."""
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None


def next_offset(offset: object, rows: int, total: int | None) -> int | None:
    """Where the next page starts, or None after the last. With no total, only an empty page is the last.

    The step is the number of rows that came, since a server may send fewer than it was asked for.
    """
    following = (number(offset) or 0) + rows
    return following if rows and (total is None or following < total) else None


def next_by_offset(answer: Answer, name: str, rows: int, total: int | None) -> Request | None:
    """The same request for the next rows, where the parameter `name` counts those to skip."""
    offset = next_offset(parameter(answer.request.url, name), rows, total)
    return None if offset is None else answer.again(with_parameters(answer.request.url, **{name: offset}))


def next_by_page(answer: Answer, name: str, rows: int, total: int | None) -> Request | None:
    """The same request for the next page, where the parameter `name` counts pages from 1."""
    seen = next_offset(answer.note("seen"), rows, total)
    page = (number(parameter(answer.request.url, name)) or 1) + 1
    return (
        None if seen is None else answer.again(with_parameters(answer.request.url, **{name: page}), seen=seen)
    )


def partial_address(address: str, *names: str) -> str:
    """The gap in a list whose address has one of these parameters, or "" if it has none."""
    given = [name for name in names if parameter(address, name) not in ("", "0")]
    return f"The address has {' and '.join(given)}, so it gives only a part of the board." if given else ""
