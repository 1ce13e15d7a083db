"""Reading JSON whose shape cannot be trusted, and what the JSON formats have in common."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from importer.errors import FeedError, cut_short
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined, with_parameter

_LABELS = ("name", "label", "value", "@value", "text")


class Node:
    """A JSON value in which a missing or mistyped part reads as empty, and never raises."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __getitem__(self, name: str) -> "Node":
        return Node(self.value.get(name) if isinstance(self.value, dict) else None)

    def __contains__(self, name: str) -> bool:
        return isinstance(self.value, dict) and name in self.value

    def __iter__(self) -> Iterator["Node"]:
        """The members of a list. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return map(Node, self.value)
        return iter(() if self.value is None else (self,))

    def __str__(self) -> str:
        return _text(self.value, depth=3)

    def text(self, *names: str) -> str:
        """The text of the first of these members that has any."""
        return next(filter(None, (str(self[name]) for name in names)), "")

    def first(self) -> "Node":
        return next(iter(self), Node(None))

    def names(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    def likely_item(self) -> tuple[str, "Node"]:
        """The path of the shallowest list of objects and its first member, or else this value."""
        level = [("", self)]
        for _ in range(4):
            for path, node in level:
                if isinstance(node.value, list) and node.first().names():
                    return path.lstrip(".") or "@", node.first()
            level = [(f"{path}.{name}", node[name]) for path, node in level for name in node.names()[:50]]
        return "", self


def _text(value: object, depth: int) -> str:
    match value:
        case str():
            return value.strip()
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            # Never three decimals, which would read as a group of thousands.
            return f"{value:.2f}".removesuffix(".00")
        case list() if depth:
            return joined(*(_text(member, depth - 1) for member in value))
        case dict() if depth:
            return next(filter(None, (_text(value.get(label), depth - 1) for label in _LABELS)), "")
    return ""


def load_json(document: Document) -> object:
    text = document.text().lstrip("\ufeff")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise FeedError("The feed's JSON is nested deeper than the limit of about 1,000 levels.") from None
    except json.JSONDecodeError as error:
        # The fault is in the last value, with no bracket or comma after it.
        in_last_value = error.pos and re.fullmatch(r"[^{}\[\],]{0,20}", text[error.pos :].rstrip())
        if error.msg.startswith("Unterminated") or (in_last_value and error.msg != "Extra data"):
            raise cut_short("its JSON ends before the closing bracket") from None
        where = f"line {error.lineno}, column {error.colno}"
        raise FeedError(f"The feed is not valid JSON at {where}: {error.msg}.") from None
    except ValueError:
        raise FeedError("The feed's JSON holds a number that is too long to read.") from None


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
