"""Listings: pages of them, their facets, and one by its id."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from ninja.errors import HttpError

from dashboard.api import schemas
from dashboard.api.access import audience, requires
from dashboard.api.answers import success
from dashboard.api.paging import as_page
from dashboard.api.parameters import FacetFilters, InChannel, ListingFilters
from importer.listings.models import Listing
from importer.publish import jobposting
from importer.publish.channels.models import Channel
from importer.search.results.time_limit import TIME_LIMIT, time_limit
from importer.search.selection import Audience, Selection

SEARCH_TIME_LIMIT = TIME_LIMIT
JSON_LD = "application/ld+json"
_JOB_POSTING = {"$ref": "#/components/schemas/JobPosting"}
_NO_CHANNEL = InChannel.model_validate({})
_FLAGS_OF_TOTALS = {"exact": {}, "at least": {"totalCapped": True}, "about": {"totalApproximate": True}}

router = Router(tags=["Listings"], by_alias=True, auth=requires("feeds.view_listing", or_public=True))


@router.get("/jobs", response=schemas.answers(schemas.ListingPage))
def list_listings(request: HttpRequest, filters: Query[ListingFilters]) -> HttpResponse:
    """Active listings, newest first. A repeated filter means any of its values."""
    channel = _channel(request, filters)
    with time_limit(SEARCH_TIME_LIMIT):
        selection = _selection(request, filters, channel)
        ids, total = selection.page(filters.offset, filters.limit)
    page = as_page("jobs", Listing.objects.visible(), ids, total.count, filters, _view(request, channel))
    return success(page | _FLAGS_OF_TOTALS[total.precision] | _warnings(request, selection))


@router.get("/jobs/facets", response=schemas.answers(schemas.Facets))
def count_facets(request: HttpRequest, filters: Query[FacetFilters]) -> HttpResponse:
    """How many of the listings that pass the filters have each country, workplace and so on."""
    with time_limit(SEARCH_TIME_LIMIT):
        selection = _selection(request, filters, _channel(request, filters))
        counts, is_exact = selection.facets()
    facets: dict[str, Any] = {
        name: [{"value": value, "count": count} for value, count in pairs] for name, pairs in counts.items()
    }
    return success(facets | ({} if is_exact else {"approximate": True}) | _warnings(request, selection))


@router.get("/jobs/{id}", response=schemas.answers(schemas.Listing))
def get_listing(request: HttpRequest, id: str, within: Query[InChannel] = _NO_CHANNEL) -> HttpResponse:
    """One listing, active or closed."""
    return success(_one(request, id, within))


@router.get(
    "/jobs/{id}/jsonld",
    response={**schemas.answers(schemas.Listing), 200: schemas.JobPosting},
    openapi_extra={"responses": {200: {"content": {JSON_LD: {"schema": _JOB_POSTING}}}}},
)
def get_job_posting(request: HttpRequest, id: str, within: Query[InChannel]) -> HttpResponse:
    """The listing as a schema.org JobPosting. It has no envelope, and is safe to paste into a script element."""
    posting = jobposting.job_posting(_one(request, id, within))
    return HttpResponse(jobposting.as_script(posting), content_type=JSON_LD)


def _one(request: HttpRequest, id: str, within: InChannel) -> dict[str, Any]:
    channel = _channel(request, within)
    found = re.fullmatch("[0-9a-f]{24}", pk := id.lower()) and Listing.objects.visible().filter(pk=pk).first()
    if not found:
        raise HttpError(404, "No listing has this id")
    if channel and not channel.among([pk]):
        raise HttpError(404, "The channel does not hold this listing")
    return _view(request, channel)(found)


def _channel(request: HttpRequest, within: InChannel) -> Channel | None:
    """To the public, a private channel is one that does not exist."""
    if not within.channel:
        return None
    channel = Channel.objects.find(within.channel)
    if channel and (channel.public or audience(request) >= Audience.TOKEN):
        return channel
    raise HttpError(404, "No channel has this name")


def _selection(request: HttpRequest, filters: FacetFilters, channel: Channel | None) -> Selection:
    return Selection(filters, audience(request), within=channel.selection() if channel else None)


def _view(request: HttpRequest, channel: Channel | None) -> Callable[[Listing], dict[str, Any]]:
    return channel.view if channel else partial(Listing.as_json, private=audience(request) >= Audience.TOKEN)


def _warnings(request: HttpRequest, selection: Selection) -> dict[str, list[str]]:
    # A client may send one query string to both routes, so `page` and `limit` are known to facets too.
    warnings = ListingFilters.warnings_about(request.GET) + selection.warnings
    return {"warnings": warnings} if warnings else {}
