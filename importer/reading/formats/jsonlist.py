"""What the JSON formats have in common: a list of items, each adapted by one function."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, with_parameter
from importer.reading.syntax.jsontree import Node


def adapt_each(items: Iterable[Node], adapt: Callable[[Node], RawListing]) -> Iterator[RawListing]:
    for item in items:
        if isinstance(item.value, dict):
            yield adapt(item)
        else:
            yield RawListing(description=str(item), fault="The item is not a JSON object.")


def next_by_offset(url: str, root: Node, count: int, total: str) -> str | None:
    try:
        offset = int(root.text("offset") or 0) + count
        return with_parameter(url, "offset", offset) if count and offset < int(total) else None
    except ValueError:
        return None


@dataclass(frozen=True)
class JsonFormat:
    """A publisher's JSON, known by the names in its items or, when it has no items, around them."""

    name: str
    # The member that holds the items, or None if the document is itself the list.
    items: str | None
    item_marks: tuple[str, ...]
    adapt: Callable[[Node], RawListing]
    is_snapshot: bool
    envelope_marks: tuple[str, ...] = ()
    is_listed: Callable[[Node], bool] = lambda item: True
    next_url: Callable[[str, Node, int], str | None] = lambda url, root, count: None

    def read(self, document: Document, root: Node) -> Page | None:
        items = root[self.items] if self.items else root
        if not isinstance(items.value, list):
            return None
        if items.value:
            fits = any(all(mark in item for mark in self.item_marks) for item in islice(items, 20))
        else:
            fits = not self.envelope_marks or any(mark in root for mark in self.envelope_marks)
        if not fits:
            return None
        listings = adapt_each(filter(self.is_listed, items), self.adapt)
        next_url = self.next_url(document.url, root, len(items.value))
        return Page(document, self.name, listings, self.is_snapshot, next_url)
