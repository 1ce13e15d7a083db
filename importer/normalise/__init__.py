"""From an item as the publisher wrote it to fields that are clean and safe to store. All of it is pure."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from importer.fields import WIRE_NAMES, ListingFields
from importer.normalise.inference import infer
from importer.normalise.stated import CLOCK_ALLOWANCE, read_stated
from importer.normalise.statement import Statement
from importer.reading.item import Item


class Understood(NamedTuple):
    fields: ListingFields
    # When the same statement will give other fields, because its posting date will have come.
    changes_at: datetime | None


def understand(statement: Statement, corrections: Mapping[str, Any], now: datetime) -> Understood:
    """What the feed states, then the corrections, then what follows from both. Raises BadItem."""
    raw = statement.raw()
    fields = read_stated(statement, raw)
    changes_at = None
    if fields.posted_date and fields.posted_date > now + CLOCK_ALLOWANCE:
        changes_at, fields.posted_date = fields.posted_date - CLOCK_ALLOWANCE, None
    for name, value in corrections.items():
        setattr(fields, name, value)
    infer(fields, raw, statement.values.get("default_country"), corrections.keys())
    return Understood(fields, changes_at)


def normalise(item: Item, now: datetime) -> ListingFields:
    """The fields of a listing made from this item alone. Raises BadItem if there is none to be had."""
    return understand(Statement.of(item), {}, now).fields


def unread_values(item: Item, fields: ListingFields) -> tuple[str, ...]:
    """A sentence for each value that the item gives and that was left empty."""
    expected = {
        "link": "an http(s) address",
        "posted_date": "an unambiguous date in the past",
        "expires_at": "an unambiguous date",
        "salary_min": "an amount",
        "salary_max": "an amount",
    }
    notes = [
        f'{WIRE_NAMES[name]} is left empty: "{item.excerpt()[WIRE_NAMES[name]]}" is not {kind}.'
        for name, kind in expected.items()
        if getattr(fields, name) is None and getattr(item.raw, name).strip("0.")
    ]
    if any("\ufffd" in value for value in item.raw):
        notes.append("Some characters are lost (\ufffd): the feed may not be in the encoding that it states.")
    return tuple(notes)
