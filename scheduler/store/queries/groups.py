"""Statements that count a group's members down to its completion callbacks."""

from scheduler.store.sql import fetch, fetch_value


def open_group(group: str, members: int) -> None:
    sql = "INSERT INTO scheduler_opengroup (id, remaining) VALUES (%(group)s, %(members)s)"
    fetch(sql, group=group, members=members)


def count_down_group(group: str, members: int) -> bool:
    """Note that so many members have succeeded. True for the one call that completes the group."""
    sql = "UPDATE scheduler_opengroup SET remaining = remaining - %(members)s WHERE id = %(group)s RETURNING remaining"
    remaining = fetch_value(sql, group=group, members=members)
    return remaining is not None and remaining <= 0 and close_group(group)


def close_group(group: str) -> bool:
    """False if it was complete or cancelled already."""
    return bool(fetch("DELETE FROM scheduler_opengroup WHERE id = %(group)s RETURNING true", group=group))
