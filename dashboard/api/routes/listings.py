"""Listings: pages of them, one by its id, and their changes."""

import re
from typing import Any

from django.db import OperationalError, connection, transaction
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError
from psycopg.errors import QueryCanceled

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from dashboard.api.paging import as_page, page_of
from dashboard.api.parameters import ChangesWanted, ListingFilters
from importer.listings.changes import changes_after
from importer.listings.models import Listing, ListingQuerySet, Tombstone
from importer.search.query import Found, first_matches

SEARCH_TIME_LIMIT = "10s"

router = Router(tags=["Listings"], by_alias=True, auth=requires("feeds.view_listing", or_public=True))


@router.get("/jobs", response=schemas.answers(schemas.ListingPage))
def list_listings(request: HttpRequest, filters: Query[ListingFilters]) -> HttpResponse:
    """Active listings, newest first."""
    listings, source, is_capped = _filtered(filters), filters.source, False
    if filters.search or filters.company or filters.location:
        found = _search(listings.carried_by(source) if source else listings, filters)
        ids, total = found.ids[filters.offset :][: filters.limit], len(found.ids)
        is_capped = not found.is_complete
    else:
        # Each half has an index of its own, and one query for both would read the table.
        parts = [listings.filter(source=source), listings.shared_with(source)] if source else [listings]
        ids, total = page_of(parts, "listed_at", filters)
    page = as_page("jobs", Listing.objects.visible(), ids, total, filters)
    return success(page | {"totalCapped": True} if is_capped else page)


@router.get("/jobs/changes", response=schemas.answers(schemas.Changes), auth=requires("feeds.view_listing"))
def list_changes(request: HttpRequest, wanted: Query[ChangesWanted]) -> HttpResponse:
    """Every new, changed, closed and removed listing since the cursor, to keep a copy with."""
    changes = changes_after(wanted.cursor, wanted.limit)
    entries = [_change(entry) for entry in changes.entries]
    return success({"changes": entries, "cursor": str(changes.cursor), "hasMore": changes.has_more})


@router.get("/jobs/{id}", response=schemas.answers(schemas.Listing))
def get_listing(request: HttpRequest, id: str) -> HttpResponse:
    """One listing, active or closed."""
    if re.fullmatch("[0-9a-f]{24}", pk := id.lower()) and (
        found := Listing.objects.visible().filter(pk=pk).first()
    ):
        return success(found.as_json())
    raise HttpError(404, "No listing has this id")


def _filtered(filters: ListingFilters) -> ListingQuerySet:
    conditions = {
        "is_active": {"active": True, "closed": False}.get(filters.status),
        "job_type": filters.job_type,
        "top_salary__gte": filters.min_salary,
        "salary_currency": filters.salary_currency.upper() or None,
        "salary_period": filters.salary_period,
        "listed_at__gte": filters.posted_since,
    }
    listings = Listing.objects.visible().alias(top_salary=Coalesce("salary_max", "salary_min"))
    listings = listings.filter(**{name: value for name, value in conditions.items() if value is not None})
    if filters.remote is not None:
        listings = listings.filter(Q(remote=True) if filters.remote else ~Q(remote=True))
    return listings.in_category(filters.category) if filters.category else listings


def _search(listings: ListingQuerySet, filters: ListingFilters) -> Found:
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL statement_timeout = %s", [SEARCH_TIME_LIMIT])
            return first_matches(
                listings.order_by("-listed_at", "-id"),
                filters.offset + filters.limit + 1,  # One more, so that the total shows a next page.
                filters.search,
                company=filters.company,
                location=filters.location,
            )
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise HttpError(400, "This search takes too long. Add a rarer word or a filter") from None
        raise


def _change(entry: Listing | Tombstone) -> dict[str, Any]:
    shown = entry.as_json() if isinstance(entry, Listing) and not entry.hidden else None
    return {"_id": entry.pk, "removed": shown is None, "job": shown}
