"""Reading an XML item by a table of its elements' names."""

from functools import lru_cache

from importer.reading.item import RawListing
from importer.reading.syntax.xmltree import Fields

_NOTHING = [""] * len(RawListing._fields)


class ElementNames:
    """For each of RawListing's fields, the elements that may hold it. The first that an item has is taken."""

    def __init__(self, **names: tuple[str, ...]) -> None:
        self._names = {RawListing._fields.index(field): choices for field, choices in names.items()}
        # A feed's items have few shapes, so the choice is made once for each shape.
        self._chosen = lru_cache(maxsize=256)(self._choose)

    def read(self, fields: Fields) -> RawListing:
        values = _NOTHING.copy()
        names = tuple(fields)
        for position, name in self._chosen(names) if len(names) < 100 else self._choose(names):
            values[position] = fields[name]
        return RawListing._make(values)

    def _choose(self, present: tuple[str, ...]) -> list[tuple[int, str]]:
        first = (
            (place, next(filter(present.__contains__, names), "")) for place, names in self._names.items()
        )
        return [(place, name) for place, name in first if name]
