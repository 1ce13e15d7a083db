"""`RawListing`: a format's reading of one entry, as text that nothing has cleaned yet."""

from collections import namedtuple
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from importer.fields import FIELDS

# What a format or a mapping can state. Where the feed is silent, the value is "".
STATED = ("id", "link", *(name for field in FIELDS for name in field.stated_as if name != "link"))
# Each is a sentence: why the entry cannot become a listing, and why its publisher does not want it shown.
REMARKS = ("fault", "unlisted")

if TYPE_CHECKING:

    class RawListing(tuple[str, ...]):
        """A named tuple whose names are known only when the program runs."""

        _fields: ClassVar[tuple[str, ...]]

        def __new__(cls, *values: str, **named: str) -> Self: ...
        def __getattr__(self, name: str) -> str: ...
        def _replace(self, **named: str) -> Self: ...
        def _asdict(self) -> dict[str, str]: ...
        @classmethod
        def _make(cls, values: Iterable[str]) -> Self: ...

else:
    # Programs may give the names up to "fault" by position.
    _after_expiry = STATED.index("expires_at") + 1
    _names = (*STATED[:_after_expiry], *REMARKS, *STATED[_after_expiry:])
    RawListing = namedtuple("RawListing", _names, defaults=[""] * len(_names))
