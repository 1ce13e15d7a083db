"""The items of a JSON document, in which a path is JMESPath."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import jmespath

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.names import EXTRA
from importer.reading.mapping.records import Records
from importer.reading.page import linked_page
from importer.reading.syntax.jsontree import Node, load_json, open_json
from importer.reading.text.joining import listed

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# A plain path to a list, and what is then done to each of its members, as in "data.jobs[?open]".
_PATH_AND_PROJECTION = re.compile(r'((?:[\w.@]|"[^"]*")*)(\[[?*\]].*)?', re.DOTALL)
_PROJECTIONS = ("projection", "filter_projection")
_ERRORS = (ValueError, TypeError, ArithmeticError, RecursionError)
_DEEPEST_PATH = 5


class JsonRecords(Records[object]):
    def __init__(self, document: Document, mapping: FeedMapping) -> None:
        super().__init__(document, mapping)
        self._compiled = cache(jmespath.compile)
        items = mapping.items or "@"
        split = _PATH_AND_PROJECTION.fullmatch(items)
        if split and (not split[2] or self._compiled(split[2]).parsed["type"] in _PROJECTIONS):
            root, path, self._projection = open_json(document), split[1] or "@", split[2]
        else:
            # Any other expression, such as one that sorts, needs the whole list at once.
            root, path, self._projection = Node(load_json(document)), items, None
        found = self._search(path, root.value)
        if not isinstance(found, list):
            likely, _ = root.likely_item()
            hint = (
                f"there is one at {likely}" if likely else f"the feed has the fields {listed(root.names())}"
            )
            raise FeedError(f'The mapping\'s "items" ({items}) does not give a list; {hint}.')
        self._members: Iterable[object] = found
        if mapping.next_page and found:
            self.next_url = linked_page(document.url, str(Node(self._search(mapping.next_page, root.value))))

    def __iter__(self) -> Iterator[tuple[object, str]]:
        for member in self._members:
            records = self._search(self._projection, [member]) if self._projection else [member]
            if not isinstance(records, list):
                raise FeedError(
                    f'The mapping\'s "items" ({self.mapping.items}) cannot be applied to every item.'
                )
            for record in records:
                yield record, ""

    def text(self, record: object, path: str, field: str) -> str:
        if isinstance(record, dict) and path in record and _NAME.fullmatch(path):
            value = record[path]
        else:
            try:
                value = self._compiled(path).search(record)
            except _ERRORS as error:
                raise ValueError(path) from error
        # Node rounds to two decimals, which suits pay, but not a bid or a latitude.
        is_exact = isinstance(value, float) and (field in ("cpc", "cpa") or field.startswith(EXTRA))
        return str(value).removesuffix(".0") if is_exact else str(Node(value))

    def paths(self, record: object) -> Iterator[str]:
        return _paths(record, "", _DEEPEST_PATH)

    def _search(self, expression: str, value: object) -> object:
        try:
            return self._compiled(expression).search(value)
        except _ERRORS:
            return None


def quoted(name: str) -> str:
    """A member's name as JMESPath needs it."""
    return name if _NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def _paths(value: object, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, dict) and depth:
        for name, member in value.items():
            if 0 < len(name) <= 100:
                yield from _paths(member, f"{path}.{quoted(name)}".removeprefix("."), depth - 1)
    elif isinstance(value, list) and not path:
        yield from (f"[{position}]" for position in range(len(value)))
    elif isinstance(value, list) and value and isinstance(value[0], dict) and depth:
        for member in islice(value, 5):
            yield from _paths(member, f"{path}[]", depth - 1)
    else:
        yield path or "@"
