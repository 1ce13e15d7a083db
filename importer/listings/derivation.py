"""The one function that makes a listing from its copies and its corrections. It is pure."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any, Protocol

import orjson

from importer.fields import FIELDS_BY_NAME, ListingFields
from importer.normalise import understand
from importer.normalise.sameness.companies import company_key
from importer.normalise.sameness.postings import posting_of
from importer.normalise.sameness.titles import read_title
from importer.normalise.statement import Statement
from importer.reading.text.links import canonical_link

# Raise this when the same copies would give another listing. Stored listings are then derived again.
VERSION = 1

Row = dict[str, Any]
COLUMNS = (
    *(*FIELDS_BY_NAME, "source", "sources", "is_active", "feed_values", "match_key", "derive_at"),
    *("company_key", "title_key", "posting"),
)


class Copy(Protocol):
    feed_name: str
    is_open: bool
    statement: Statement


def derive(
    copies: Sequence[Copy], corrections: Mapping[str, Any], now: datetime, last_source: str = ""
) -> Row:
    """The listing's COLUMNS. Give the copies oldest first. Raises BadItem if the leading one has no title."""
    open_copies = [copy for copy in copies if copy.is_open]
    leader = leading_copy(copies, last_source)
    from_feed, changes_at = understand(leader.statement, {}, now)
    fields = understand(leader.statement, corrections, now).fields if corrections else from_feed
    title = read_title(fields.title, fields.company, fields.location) if fields.company else None
    return vars(fields) | {
        "source": leader.feed_name,
        "sources": [copy.feed_name for copy in open_copies or copies],
        "is_active": bool(open_copies),
        "feed_values": {name: FIELDS_BY_NAME[name].to_json(getattr(from_feed, name)) for name in corrections},
        "match_key": match_key(from_feed),
        "derive_at": changes_at,
        "company_key": company_key(fields.company),
        "title_key": title.key if title else None,
        "posting": posting_of(fields.link, fields.apply_link),
    }


def leading_copy(copies: Sequence[Copy], last_source: str) -> Copy:
    """The copy that supplies the fields: the oldest open one. A closed listing keeps the one that it had."""
    for copy in copies:
        if copy.is_open:
            return copy
    return min(copies, key=lambda copy: copy.feed_name != last_source)


def match_key(fields: ListingFields) -> bytes | None:
    """Copies from different feeds belong to one listing for as long as this is the same, and not None."""
    if not fields.link:
        return None
    parts = (canonical_link(fields.link), fields.title.casefold(), (fields.location or "").casefold())
    return sha256(orjson.dumps(parts)).digest()[:16]
