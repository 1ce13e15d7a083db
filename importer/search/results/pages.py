"""One page of ids, found without sorting more listings than it must."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet, Window

from importer.listings.models import Listing
from importer.search.results import ordering
from importer.search.results.matches import Matches, Sample, Total
from importer.search.syntax import Query

# PostgreSQL refuses an offset past 64 bits, and no table is this long.
LARGEST_OFFSET = 10**15


class Page(NamedTuple):
    ids: list[str]
    total: Total


def counted_page(parts: Sequence[QuerySet[Any]], time_field: str, offset: int, limit: int) -> Page:
    """Newest first, from indexes alone, however deep the page is. No row may be in two of the parts."""
    counts = [part.count() for part in parts]
    total = sum(counts)
    start, end = offset, min(offset + limit, total)
    if start >= end:
        return Page([], Total(total))
    order = [f"-{time_field}", "-id"]
    if from_oldest := start > total - end:
        start, end, order = total - end, total - start, [time_field, "id"]
    first, *others = (
        part.order_by(*order).values_list("id", time_field)[:end]
        for part, count in zip(parts, counts, strict=True)
        if count
    )
    merged = first.union(*others, all=True).order_by(*order) if others else first
    ids = [pk for pk, _ in merged[start:end]]
    return Page(ids[::-1] if from_oldest else ids, Total(total))


def page_of_matches(matches: Matches, offset: int, limit: int) -> Page:
    start = min(offset, LARGEST_OFFSET)
    if not matches.sample:
        counted = matches.all().order_by(*matches.order.terms()).values_list("pk", Window(Count("*")))
        rows = list(counted[start : start + limit])
        total = Total(rows[0][1]) if rows else matches.total() if start else Total(0)
        return Page([pk for pk, _ in rows], total)
    ids, total = _among_many(matches, matches.sample, start, limit), matches.total()
    if 0 < len(ids) < limit:
        return Page(ids, Total(start + len(ids)))
    # An estimate that is too low must not hide the next page.
    return Page(ids, Total(max(total.count, start + limit + 1), "about") if ids else total)


def page_by_relevance(matches: Matches, query: Query, offset: int, limit: int) -> Page:
    """The newest matches are ranked, and any older ones follow them, newest first."""
    newest, total = page_of_matches(matches, 0, ordering.MOST_RANKED)
    ranked = Listing.objects.filter(pk__in=newest).order_by(*ordering.by_relevance(query, newest))
    ids = list(ranked.values_list("pk", flat=True)[offset : offset + limit]) if offset < len(newest) else []
    if len(ids) < limit and len(newest) == ordering.MOST_RANKED:
        older, total = page_of_matches(matches, offset + len(ids), limit - len(ids))
        ids += older
    return Page(ids, total)


def _among_many(matches: Matches, sample: Sample, start: int, limit: int) -> list[str]:
    """The sample shows how far down the order the page ends, and only listings as far as that are sorted."""
    order = matches.order
    ordered = matches.unindexed().order_by(*order.terms()).values_list("pk", flat=True)
    hits_before_end = ceil(1.5 * (start + limit) * sample.share)
    for place in (hits_before_end, 8 * hits_before_end):
        if place < len(sample.first):
            ids = list(ordered.filter(order.as_far_as(*sample.first[place]))[start : start + limit])
            if len(ids) == limit:
                return ids
    return list(ordered[start : start + limit])
