"""Several values as one line of text."""

from collections.abc import Iterable

_MOST_NAMES = 30


def joined(*parts: str, separator: str = ", ") -> str:
    """The parts that are not empty, each once."""
    return separator.join(dict.fromkeys(filter(None, parts)))


def listed(names: Iterable[str]) -> str:
    """Names for an error message, which stays short however many there are."""
    distinct = [name[:60] for name in dict.fromkeys(names) if name]
    return ", ".join(distinct[:_MOST_NAMES] + ["…"] * (len(distinct) > _MOST_NAMES)) or "none"
