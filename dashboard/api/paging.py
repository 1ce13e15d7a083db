"""Numbered pages, newest first, that stay quick however deep they are."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from django.db.models import QuerySet

from dashboard.api.parameters import Paging


def page_of(parts: Sequence[QuerySet[Any]], time_field: str, paging: Paging) -> tuple[list[str], int]:
    """The ids on the page, and the total. No row may be in two of the parts."""
    counts = [part.count() for part in parts]
    total = sum(counts)
    start, end = paging.offset, min(paging.offset + paging.limit, total)
    if start >= end:
        return [], total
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
    return ids[::-1] if from_oldest else ids, total


def as_page(name: str, rows: QuerySet[Any], ids: list[str], total: int, paging: Paging) -> dict[str, Any]:
    found = rows.in_bulk(ids)
    return {
        name: [found[pk].as_json() for pk in ids if pk in found],
        "total": total,
        "page": paging.page,
        "totalPages": ceil(total / paging.limit),
    }
