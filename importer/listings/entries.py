"""What an import hands to the store for one item. It is pure, so it is made before the lock is taken."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple, Self

import orjson

from importer.errors import BadItem
from importer.fields import ListingFields
from importer.listings.derivation import COLUMNS, Row, derive
from importer.normalise.statement import Statement
from importer.reading.item import Item

# The description is most of the bytes, so it travels apart, where nothing has to parse it.
PACKED_COLUMNS = tuple(name for name in COLUMNS if name not in ("source", "sources", "description"))
_packed_values = itemgetter(*PACKED_COLUMNS)


class PackedEntry(NamedTuple):
    """An entry in the form that PostgreSQL is sent, which is also quick to pass between processes."""

    key: bytes
    match_key: bytes | None
    is_open: bool
    listing: bytes  # A JSON array of the values of PACKED_COLUMNS.
    copy: bytes  # A JSON object.
    description: bytes | None

    def listing_values(self, *columns: str) -> tuple[Any, ...]:
        """In their JSON form."""
        values = orjson.loads(self.listing)
        return tuple(values[PACKED_COLUMNS.index(name)] for name in columns)

    def unpacked_copy(self) -> tuple[Statement, Row]:
        """What the copy says, and its columns."""
        row = orjson.loads(self.copy)
        description = None if self.description is None else self.description.decode()
        return Statement(row["said"], description), {
            "key": self.key,
            "digest": row["digest"] and bytes.fromhex(row["digest"].removeprefix(r"\x")),
            "is_open": self.is_open,
            "expires_at": row["expires_at"] and datetime.fromisoformat(row["expires_at"]),
            "grace_until": None,
            "said": row["said"],
        }


@dataclass(slots=True)
class Entry:
    """The rows of an item's listing and copy, if no other feed has the job. Most items are such."""

    listing: Row
    copy: Row

    @classmethod
    def read(cls, item: Item, now: datetime) -> Self:
        """Raises BadItem."""
        return cls._stating(item, Statement.of(item), now)

    @classmethod
    def of(cls, item: Item, fields: ListingFields, *, is_snapshot: bool = False, now: datetime) -> Self:
        """For fields that have been read already. `is_snapshot` is unused."""
        return cls._stating(item, Statement.of_fields(fields), now)

    @classmethod
    def _stating(cls, item: Item, statement: Statement, now: datetime) -> Self:
        listing = derive([_OnlyCopy(statement)], {}, now)
        expires_at = listing["expires_at"]
        listing["is_active"] = is_open = expires_at is None or expires_at > now
        copy = {
            "key": item.key,
            "digest": item.digest,
            "is_open": is_open,
            "expires_at": expires_at,
            "said": statement.values,
        }
        return cls(listing, copy)

    def point_to(self, listing_id: str) -> None:
        self.listing["id"] = self.copy["listing_id"] = listing_id

    def packed(self) -> PackedEntry:
        listing, copy, description = self.listing, self.copy, self.listing["description"]
        return PackedEntry(
            copy["key"],
            listing["match_key"],
            copy["is_open"],
            as_json(_packed_values(listing)),
            as_json(copy),
            None if description is None else description.encode(),
        )


@dataclass(slots=True)
class _OnlyCopy:
    statement: Statement
    feed_name: str = ""
    is_open: bool = True


class Packing(NamedTuple):
    entries: list[PackedEntry]
    # By the item's key, in the form that an import's log keeps.
    failures: dict[bytes, dict[str, Any]]


def pack_items(items: list[Item], now: datetime) -> Packing:
    # Sanitising all of them first is a tenth quicker, since each step's code then stays in the processor's cache.
    for item in items:
        with suppress(BadItem):
            item.description  # noqa: B018
    packing = Packing([], {})
    for item in items:
        try:
            packing.entries.append(Entry.read(item, now).packed())
        except BadItem as error:
            failure = {"sourceId": item.source_id, "reason": str(error), "jobData": item.excerpt()}
            packing.failures[item.key] = failure
    return packing


def as_json(rows: Any) -> bytes:
    """JSON whose values PostgreSQL can read into its columns."""
    return orjson.dumps(rows, default=_literal)


def _literal(value: object) -> str:
    return rf"\x{value.hex()}" if isinstance(value, bytes) else str(value)
