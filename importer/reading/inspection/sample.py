"""A sample item of a feed in an unknown format: the paths that a mapping could use, and what each finds."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from importer.errors import FeedError
from importer.reading.detection import Syntax, syntax_of
from importer.reading.document import Document
from importer.reading.formats.custom import records_of
from importer.reading.formats.spreadsheet import PLAIN_CSV, likely_header
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.jsonrecords import quoted
from importer.reading.mapping.proposal import propose_fields
from importer.reading.mapping.records import Records
from importer.reading.mapping.xmlrecords import absolute_path
from importer.reading.syntax.jsontree import Node, open_json
from importer.reading.syntax.xmlstream import parse_head
from importer.reading.syntax.xmltree import likely_item

_ITEMS_READ = 20
_MOST_PATHS = 200
_LONGEST_VALUE = 5000


@dataclass(frozen=True)
class Sample:
    # These two are as a mapping writes them.
    format: str
    items: str
    # For each path, its text in the first item that has any, or "".
    values: dict[str, str]
    # The other paths at which the items might be, the likeliest first.
    other_items: tuple[str, ...] = ()


def sample_of(document: Document, items: str = "") -> Sample:
    """`items` says where the items are, if the likeliest place is not the right one. Raises FeedError."""
    syntax = syntax_of(document)
    if syntax is Syntax.HTML:
        raise FeedError("The feed is an HTML page, and a mapping reads only XML, JSON or CSV.")
    document.stays_open = True
    mapping, places = PLAIN_CSV, [""]
    if syntax is Syntax.CSV:
        names = likely_header(document).names
        # Naming the columns that occur once is what selects this row as the header.
        mapping = replace(
            mapping, fields={"title": [name for name in names[:_MOST_PATHS] if names.count(name) == 1]}
        )
    else:
        places = _xml_places(document) if syntax is Syntax.XML else _json_places(open_json(document))
        mapping = _for_items(syntax, items or places[0])
    others = tuple(place for place in places if place != mapping.items)
    return Sample(mapping.format, mapping.items, _values(records_of(document, mapping)), others)


def propose_mapping(sample: Sample) -> dict[str, object]:
    """A mapping as its JSON is written. It lacks "title", and so is not valid yet, if no name suggests one."""
    # A path with a value goes before an empty one with a name that is as good.
    paths = sorted(sample.values, key=lambda path: not sample.values[path])
    items = {"items": sample.items} if sample.items not in ("", "@") else {}
    return {"format": sample.format, **items, "fields": propose_fields(paths)}


def _for_items(syntax: Syntax, items: str) -> FeedMapping:
    try:
        return FeedMapping.parse({"format": syntax.value, "items": items, "fields": {"title": "title"}})
    except ValueError as error:
        raise FeedError(str(error)) from None


def _values(records: Records[Any]) -> dict[str, str]:
    values: dict[str, str] = {}
    for record, _ in islice(records, _ITEMS_READ):
        for path in dict.fromkeys(islice(records.paths(record), 10 * _MOST_PATHS)):
            if not values.get(path) and (path in values or len(values) < _MOST_PATHS):
                try:
                    values[path] = records.text(record, path, "")[:_LONGEST_VALUE]
                except ValueError:
                    continue
    return values


def _xml_places(document: Document) -> list[str]:
    root = parse_head(document)
    elements = [likely_item(root), *islice((element for element in root.iter() if len(element) > 1), 1000)]
    return list(dict.fromkeys(map(absolute_path, elements)))[:20]


def _json_places(root: Node) -> list[str]:
    """The paths of the lists of objects. The one whose members look most like jobs is first."""
    likeness: dict[str, tuple[int, int]] = {}
    waiting = deque([("", root)])
    for _ in range(1000):
        if not waiting:
            break
        path, node = waiting.popleft()
        if isinstance(node.value, list) and (node := node.first()).names():
            likeness[path or "@"] = _likeness(node.names()[:_MOST_PATHS])
            path += "[]"
        elif path.endswith("[]", 0, path.rfind(".")) and node.names():
            # Some APIs wrap each item, as in {"edges": [{"node": {...}}]}.
            likeness[path] = _likeness(node.names()[:_MOST_PATHS])
        names = (name for name in node.names()[:50] if 0 < len(name) <= 100)
        waiting.extend((f"{path}.{quoted(name)}".removeprefix("."), node[name]) for name in names)
    if not likeness:
        # Some feeds are an object with a member for each job, and others are a list of rows.
        is_keyed = bool(root.names()) and all(root[name].names() for name in root.names()[:20])
        return ["*" if is_keyed else "@"]
    best = sorted(likeness, key=likeness.__getitem__, reverse=True)[:20]
    # A list inside each member of another must be flattened, to give one list of items.
    return [f"{path}[]" if "[]" in path else path for path in best]


def _likeness(names: list[str]) -> tuple[int, int]:
    """An address has many names of a job's fields too, so all the parts of a place count as one."""
    fields = {"location" if field in ("country", "postalCode") else field for field in propose_fields(names)}
    # A title counts twice, unless it is a plain "name", which offices and departments have as well.
    has_title = "title" in propose_fields(name for name in names if name != "name")
    return len(fields) + has_title, len(names)
