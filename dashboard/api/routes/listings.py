"""Listings: pages of them, their facets, and one by its id."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError

from dashboard.api import schemas
from dashboard.api.access import audience, requires
from dashboard.api.answers import success
from dashboard.api.paging import as_page
from dashboard.api.parameters import FacetFilters, ListingFilters
from importer.listings.models import Listing
from importer.search.results.time_limit import TIME_LIMIT, time_limit
from importer.search.selection import Audience, Selection

SEARCH_TIME_LIMIT = TIME_LIMIT
_FLAGS_OF_TOTALS = {"exact": {}, "at least": {"totalCapped": True}, "about": {"totalApproximate": True}}

router = Router(tags=["Listings"], by_alias=True, auth=requires("feeds.view_listing", or_public=True))


@router.get("/jobs", response=schemas.answers(schemas.ListingPage))
def list_listings(request: HttpRequest, filters: Query[ListingFilters]) -> HttpResponse:
    """Active listings, newest first. A repeated filter means any of its values."""
    with time_limit(SEARCH_TIME_LIMIT):
        selection = _selection(request, filters)
        ids, total = selection.page(filters.offset, filters.limit)
    page = as_page(
        "jobs", Listing.objects.visible(), ids, total.count, filters, private=_sees_private(request)
    )
    return success(page | _FLAGS_OF_TOTALS[total.precision] | _warnings(request, selection))


@router.get("/jobs/facets", response=schemas.answers(schemas.Facets))
def count_facets(request: HttpRequest, filters: Query[FacetFilters]) -> HttpResponse:
    """How many of the listings that pass the filters have each country, workplace and so on."""
    with time_limit(SEARCH_TIME_LIMIT):
        selection = _selection(request, filters)
        counts, is_exact = selection.facets()
    facets: dict[str, Any] = {
        name: [{"value": value, "count": count} for value, count in pairs] for name, pairs in counts.items()
    }
    return success(facets | ({} if is_exact else {"approximate": True}) | _warnings(request, selection))


@router.get("/jobs/{id}", response=schemas.answers(schemas.Listing))
def get_listing(request: HttpRequest, id: str) -> HttpResponse:
    """One listing, active or closed."""
    if re.fullmatch("[0-9a-f]{24}", pk := id.lower()) and (
        found := Listing.objects.visible().filter(pk=pk).first()
    ):
        return success(found.as_json(private=_sees_private(request)))
    raise HttpError(404, "No listing has this id")


def _selection(request: HttpRequest, filters: FacetFilters) -> Selection:
    return Selection(filters, audience(request))


def _sees_private(request: HttpRequest) -> bool:
    return audience(request) >= Audience.TOKEN


def _warnings(request: HttpRequest, selection: Selection) -> dict[str, list[str]]:
    # A client may send one query string to both routes, so `page` and `limit` are known to facets too.
    warnings = ListingFilters.warnings_about(request.GET) + selection.warnings
    return {"warnings": warnings} if warnings else {}
