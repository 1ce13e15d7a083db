"""The bound on how much of a stream may pass without an item.

A streaming parser holds all that it has read since the last item, so this is what keeps its memory flat.
"""

from importer.errors import FeedError
from importer.http.limits import MB

# libxml2 has the same bound on one text.
LONGEST_STRETCH = 10 * MB
TOO_LONG = "The feed has an item, or a stretch with no item, larger than the limit of 10 MB."
# A tag or a value of a few bytes takes a hundred once it is parsed, so these have a bound of their own.
_MOST_PARTS = 300_000


class Stretch:
    """Counts what has been read since the last item. `parts` names what it counts beside bytes."""

    __slots__ = ("_parts_name", "parts", "size")

    def __init__(self, parts: str = "") -> None:
        self._parts_name = parts
        self.size = self.parts = 0

    def add(self, size: int = 0, parts: int = 0) -> None:
        self.size += size
        self.parts += parts
        if self.size > LONGEST_STRETCH:
            raise FeedError(TOO_LONG)
        if self.parts > _MOST_PARTS:
            raise FeedError(
                f"The feed has an item, or a stretch with no item, with more than the limit of "
                f"{_MOST_PARTS:,} {self._parts_name}."
            )

    def end(self) -> None:
        self.size = self.parts = 0
