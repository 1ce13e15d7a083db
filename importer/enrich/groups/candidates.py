"""Finds, through the indexes, the listings that changed listings may be duplicates of."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import orjson

from importer.enrich.models import Company
from importer.listings.models import Listing
from scheduler.store.sql import fetch

# Another feed has the same company and title if an entry beside this feed's entries in the index has them.
# Only that index has this order, so the plan holds whatever the statistics say.
_NEIGHBOUR = """(
    SELECT (company_key, is_active, title_key) = (wanted.company, true, wanted.title) FROM feeds_listing
    WHERE company_key IS NOT NULL
        AND (company_key, is_active, title_key, source) {0} (wanted.company, true, wanted.title, wanted.source)
    ORDER BY company_key {1}, is_active {1}, title_key {1}, source {1} LIMIT 1)"""
# PostgreSQL asks this once, and while there is only one feed it skips the rest of the query.
_HAS_TWO_FEEDS = "(SELECT min(source) < max(source) FROM feeds_listing WHERE NOT hidden)"
_SHARED_TITLES = f"""
    SELECT DISTINCT company, title
    FROM json_to_recordset(%(wanted)s) AS wanted (source text, company text, title bigint)
    WHERE {_HAS_TWO_FEEDS} AND ({_NEIGHBOUR.format("<", "DESC")} OR {_NEIGHBOUR.format(">", "ASC")})"""
_WITH_TITLES = """
    SELECT company_key, title_key, id FROM unnest(%(companies)s::text[], %(titles)s::bigint[])
        AS wanted (company_key, title_key)
    JOIN feeds_listing USING (company_key, title_key) WHERE is_active AND NOT hidden AND NOT withheld"""
_WITH_POSTINGS = """
    SELECT posting, array_agg(id) FROM feeds_listing
    WHERE posting = ANY(%(postings)s) AND is_active AND NOT hidden AND NOT withheld
    GROUP BY posting HAVING min(source) < max(source)"""


class Block(NamedTuple):
    """The active listings that share a posting, or else a company and a title."""

    is_posting: bool
    members: list[str]
    changed: list[str]  # Those that are no longer active too.


def blocks_of(listings: Collection[Listing]) -> list[Block]:
    """Only those that another feed has a listing in. Most listings cost two steps in an index, and no more."""
    return [*_by_title([each for each in listings if each.company_key]), *_by_posting(listings)]


def _by_title(listings: list[Listing]) -> list[Block]:
    families = _families()

    def family(key: Any) -> tuple[str, ...]:
        return families.get(key) or (key,)

    wanted = {(each.source, key, each.title_key) for each in listings for key in family(each.company_key)}
    rows = [{"source": source, "company": key, "title": title} for source, key, title in wanted]
    shared = fetch(_SHARED_TITLES, wanted=orjson.dumps(rows).decode()) if rows else []
    if not (blocks := {(family(key), title): Block(False, [], []) for key, title in shared}):
        return []
    keys, titles = zip(*((key, title) for companies, title in blocks for key in companies), strict=True)
    for key, title, pk in fetch(_WITH_TITLES, companies=list(keys), titles=list(titles)):
        blocks[family(key), title].members.append(pk)
    for each in listings:
        if block := blocks.get((family(each.company_key), each.title_key)):
            block.changed.append(each.pk)
    return [block for block in blocks.values() if len(block.members) > 1]


def _by_posting(listings: Iterable[Listing]) -> list[Block]:
    changed = defaultdict(list)
    for each in listings:
        if each.posting:
            changed[each.posting].append(each.pk)
    found = fetch(_WITH_POSTINGS, postings=list(changed)) if changed else []
    return [Block(True, members, changed[posting]) for posting, members in found]


def _families() -> dict[str, tuple[str, ...]]:
    """For each key that takes part in a merger, all the keys of its company."""
    by_main = defaultdict(list)
    for key, main in Company.objects.filter(merged_into__isnull=False).values_list("key", "merged_into"):
        by_main[str(main)].append(key)
    return {key: (main, *merged) for main, merged in by_main.items() for key in (main, *merged)}
