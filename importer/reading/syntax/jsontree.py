"""Loading JSON, and reading values from it when its shape cannot be trusted."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from importer.errors import FeedError, cut_short
from importer.http.limits import MB
from importer.reading.document import Document
from importer.reading.text.joining import joined

# An object that stands for a text, such as {"id": 7, "name": "Sales"}, has it in one of these members.
_LABELS = ("name", "label", "value", "@value", "text")
# Up to this size, loading a document whole is quicker than streaming it.
_LARGEST_LOADED = 4 * MB
# A value of two bytes takes about a hundred once it is loaded, so values are bounded as well as bytes.
_MOST_VALUES = 3_000_000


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
        if isinstance(self.value, dict):
            for name in names:
                if (member := self.value.get(name)) is not None and (text := _text(member, 3)):
                    return text
        return ""

    def first(self) -> "Node":
        return next(iter(self), Node(None))

    def members(self, most: int) -> list["Node"]:
        return list(islice(self, most))

    def names(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    def likely_item(self) -> tuple[str, "Node"]:
        """The path of the shallowest list of objects and its first member, or else this value."""
        level = [("", self)]
        for _ in range(4):
            for path, node in level:
                if isinstance(node.value, list) and node.first().names():
                    return path.lstrip(".") or "@", node.first()
            level = [
                (f"{path}.{name:.100}", node[name]) for path, node in level for name in node.names()[:50]
            ]
        return "", self


def _text(value: object, depth: int) -> str:
    if isinstance(value, str):
        return value.strip()
    match value:
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            # Three decimals would later be read as a group of thousands, so there are never more than two.
            return f"{value:.2f}".removesuffix(".00")
        case list() if depth:
            return joined(*(_text(member, depth - 1) for member in value[:1000]))
        case dict() if depth:
            return next(filter(None, (_text(value.get(label), depth - 1) for label in _LABELS)), "")
    return ""


def open_json(document: Document) -> Node:
    """The document's value. The long lists of a large document stay in its file, and are read as they are used."""
    if not document.is_longer_than(_LARGEST_LOADED):
        return Node(load_json(document))
    from importer.reading.syntax.jsonstream import outline

    try:
        return Node(outline(document))
    except FeedError as refusal:
        # Python's own parser also takes NaN and larger items, and says on which line any damage is.
        if document.is_longer_than(document.limits.max_json_bytes):
            raise refusal from None
    return Node(load_json(document))


def load_json(document: Document) -> object:
    """The document's whole value, in memory."""
    text, values = _counted(document.chunks(limit="max_json_bytes"))
    # Dense JSON is charged by its values, so that many pages of it are bounded like one.
    document.note_held(max(len(text), values * document.limits.max_json_bytes // _MOST_VALUES // 2))
    return _parsed(text.lstrip("\ufeff"))


def parse_json(text: str) -> object:
    """The value of JSON that is embedded in another document."""
    return _parsed(_counted([text])[0])


def _counted(chunks: Iterable[str]) -> tuple[str, int]:
    """The text, and an upper bound on the number of values in it."""
    pieces, values = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        values += sum(map(chunk.count, ",[{"))
        if values > _MOST_VALUES:
            raise FeedError(
                f"The feed's JSON has more than the limit of {_MOST_VALUES:,} values to hold at once."
            )
    return "".join(pieces), values


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise FeedError("The feed's JSON is nested deeper than the limit of about 1,000 levels.") from None
    except json.JSONDecodeError as error:
        # A fault in the last value, with no bracket or comma after it, means that the rest is missing.
        in_last_value = error.pos and re.fullmatch(r"[^{}\[\],]{0,20}", text[error.pos :].rstrip())
        if error.msg.startswith("Unterminated") or (in_last_value and error.msg != "Extra data"):
            raise cut_short("its JSON ends before the closing bracket") from None
        where = f"line {error.lineno}, column {error.colno}"
        raise FeedError(f"The feed is not valid JSON at {where}: {error.msg}.") from None
    except ValueError:
        raise FeedError("The feed's JSON holds a number that is too long to read.") from None
