"""Finds the paths of a mapping that match nothing, which is nearly always a mistyped name."""

from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.formats.custom import records_of
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.names import public_name

_ITEMS_READ = 200


def mapping_warnings(document: Document, mapping: FeedMapping) -> list[str]:
    """A sentence for each path that finds nothing in the first items, or for why there are no items."""
    document.stays_open = True
    document.chosen_encoding = mapping.encoding
    unmatched = [(field, path) for field, paths in mapping.fields.items() for path in paths]
    known: set[str] = set()
    count = 0
    try:
        records = records_of(document, mapping)
        for count, (record, _) in enumerate(islice(records, _ITEMS_READ), 1):
            for field, path in list(unmatched):
                with suppress(ValueError):
                    if records.text(record, path, field):
                        unmatched.remove((field, path))
            if not unmatched:
                return []
            if count <= 5:
                known.update(islice(records.paths(record), 200))
    except FeedError as error:
        return [str(error)]
    if not count:
        return ["The mapping finds no items, so its paths cannot be checked."]
    return [_warning(field, path, count, known) for field, path in unmatched]


def _warning(field: str, path: str, count: int, known: set[str]) -> str:
    items = "the only item" if count == 1 else f"the first {count} items"
    similar = [] if path in known else get_close_matches(path, sorted(known), n=1)
    advice = f' Did you mean "{similar[0]}"?' if similar else ""
    return f'The path "{path}" for {public_name(field)} matches nothing in {items}.{advice}'
