"""Compares every document with its row, in flat memory. It changes nothing."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import bson

from importer.mirror.connection import connected
from importer.mirror.origins import ORIGINS, Document
from importer.mirror.target import UNENCODABLE, VERSION, Target


class Difference(NamedTuple):
    collection: str
    key: str
    problem: str


def differences() -> Iterator[Difference]:
    """Raises PyMongoError."""
    with connected() as database:
        for origin in ORIGINS:
            for key, problem in _compare(Target(database, origin)):
                yield Difference(origin.name.value, key, problem)


def _compare(target: Target) -> Iterator[tuple[str, str]]:
    origin = target.origin
    for keys in origin.key_batches():
        found = target.find(keys)
        for key, document in origin.read(keys).items():
            if document and (problem := _problem(document, found[key])):
                yield key, problem
    own_keys = target.own_keys()
    while keys := list(islice(own_keys, origin.batch_size)):
        known = set(origin.rows(keys).values_list(origin.key_column, flat=True))
        yield from ((key, "should have been removed") for key in keys if key not in known)


def _problem(document: Document, found: list[Document]) -> str | None:
    if len(found) != 1:
        return f"is stored {len(found)} times" if found else "is missing"
    try:
        expected = bson.decode(bson.encode(document))  # BSON keeps times to the millisecond.
    except UNENCODABLE:
        return "cannot be stored in MongoDB"
    stored, absent = found[0], object()
    names = (expected.keys() | stored.keys()) - {VERSION}
    wrong = sorted(name for name in names if expected.get(name, absent) != stored.get(name, absent))
    return f"differs in {', '.join(wrong)}" if wrong else None
