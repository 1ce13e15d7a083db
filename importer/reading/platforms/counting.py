"""The arithmetic of paging."""


def number(value: object) -> int | None:
    """A count that a publisher states, or None if it is not one."""
    text = str(value).replace(",", "").strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None


def next_offset(offset: object, rows: int, total: int | None) -> int | None:
    """Where the next page starts, or None after the last. With no total, only an empty page is the last.

    The step is the number of rows that came, since a server may send fewer than it was asked for.
    """
    following = (number(offset) or 0) + rows
    return following if rows and (total is None or following < total) else None
