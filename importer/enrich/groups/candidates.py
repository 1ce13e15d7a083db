"""Finds, through the indexes, the listings of other feeds that a listing may be a duplicate of."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import orjson
from django.db import connection

from importer.enrich.models import Company
from importer.listings.models import Listing

# Asking for the feeds before and after its own, rather than for all others, lets the index skip its own
# feed. So a feed that has one title a thousand times pays nothing for that.
_OTHER_FEEDS = """
    SELECT wanted.number, array_agg(other.id)
    FROM json_to_recordset(%s) AS wanted (number int, source text, company text, title bigint, posting text),
        LATERAL (
            SELECT id FROM feeds_listing WHERE {same} AND source < wanted.source AND {active}
            UNION ALL
            SELECT id FROM feeds_listing WHERE {same} AND source > wanted.source AND {active}
            OFFSET 0
        ) AS other
    GROUP BY wanted.number"""
_ACTIVE = "is_active AND NOT hidden AND NOT withheld"
_BY_TITLE = _OTHER_FEEDS.format(
    same="company_key = wanted.company AND title_key = wanted.title", active=_ACTIVE
)
_BY_POSTING = _OTHER_FEEDS.format(same="posting = wanted.posting", active=_ACTIVE)

# The ids of some of the given listings, and the ids of the candidates that they have in common.
Block = tuple[list[str], list[str]]


def blocks_of(listings: Iterable[Listing]) -> list[Block]:
    titled, posted = defaultdict(list), defaultdict(list)
    families = _families()
    for listing in listings:
        if listing.company_key:
            for key in families.get(listing.company_key) or [listing.company_key]:
                titled[listing.source, key, listing.title_key].append(listing.pk)
        if listing.posting:
            posted[listing.source, listing.posting].append(listing.pk)
    return [
        *_look_up(_BY_TITLE, ("source", "company", "title"), titled),
        *_look_up(_BY_POSTING, ("source", "posting"), posted),
    ]


def _look_up(sql: str, names: tuple[str, ...], wanted: dict[Any, list[str]]) -> list[Block]:
    if not wanted:
        return []
    rows = [dict(zip(names, key, strict=True), number=number) for number, key in enumerate(wanted)]
    askers = list(wanted.values())
    with connection.cursor() as cursor:
        cursor.execute(sql, [orjson.dumps(rows).decode()])
        return [(askers[number], found) for number, found in cursor.fetchall()]


def _families() -> dict[str, list[str]]:
    """For each key that takes part in a merger, all the keys of its company."""
    by_main = defaultdict(list)
    for key, main in Company.objects.filter(merged_into__isnull=False).values_list("key", "merged_into"):
        by_main[str(main)].append(key)
    return {key: [main, *merged] for main, merged in by_main.items() for key in (main, *merged)}
