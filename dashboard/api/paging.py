"""Numbered pages of records."""

from collections.abc import Callable, Sequence
from math import ceil
from operator import methodcaller
from typing import Any

from django.db.models import QuerySet

from dashboard.api.parameters import Paging
from importer.search.results.pages import counted_page


def page_of(parts: Sequence[QuerySet[Any]], time_field: str, paging: Paging) -> tuple[list[str], int]:
    """The ids on the page, newest first, and the total. No row may be in two of the parts."""
    ids, total = counted_page(parts, time_field, paging.offset, paging.limit)
    return ids, total.count


def as_page(
    name: str,
    rows: QuerySet[Any],
    ids: list[str],
    total: int,
    paging: Paging,
    as_json: Callable[[Any], object] = methodcaller("as_json"),
) -> dict[str, Any]:
    found = rows.in_bulk(ids)
    return {
        name: [as_json(found[pk]) for pk in ids if pk in found],
        "total": total,
        "page": paging.page,
        "totalPages": ceil(total / paging.limit),
    }
