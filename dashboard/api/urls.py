"""The API: its routes, its documentation page, and how each kind of failure is told."""

import logging
from typing import Any

from django.core import exceptions
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.errors import HttpError, Throttled, ValidationError
from ninja.openapi.docs import DocsBase

from dashboard.api.answers import failure
from dashboard.api.routes import (
    changes,
    channels,
    companies,
    delivery,
    feeds,
    groups,
    imports,
    limits,
    listings,
    rules,
    status,
)
from importer.search.errors import SelectionError

logger = logging.getLogger(__name__)


class BundledSwagger(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(request, "api/docs.html", {"swagger": {"url": self.get_openapi_url(api, kwargs)}})


api = NinjaAPI(title="Jobmill API", version="1", urls_namespace="rest", docs=BundledSwagger())
# /jobs/{id} would take /jobs/stats for an id, so the listings come after the other routes under /jobs.
for routes in (
    changes,
    imports,
    groups,
    listings,
    feeds,
    rules,
    companies,
    channels,
    delivery,
    status,
    limits,
):
    api.add_router("", routes.router)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
    if isinstance(error, Throttled):
        headers["Retry-After"] = str(error.wait)
    return failure(error.message, error.status_code, headers)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    reasons = {_name(each["loc"]): each["msg"].removeprefix("Value error, ") for each in error.errors}
    if reasons.keys() & {"page", "limit"}:
        return failure("Invalid pagination parameters", 400)
    return failure("; ".join(f"Invalid {name}: {reason}" for name, reason in reasons.items()), 400)


def _name(location: tuple[str | int, ...]) -> str:
    """The parameter or setting. What follows it is an index or a key of the caller's, which may be secret."""
    names = [step for step in location if isinstance(step, str)]
    # A body's location starts with "body" and the name of the route's argument.
    return names[:3][-1] if names[0] == "body" else names[-1]


@api.exception_handler(exceptions.ValidationError)
def _refused_change(request: HttpRequest, error: exceptions.ValidationError) -> HttpResponse:
    return failure(" ".join(error.messages), 400)


@api.exception_handler(SelectionError)
def _wrong_selection(request: HttpRequest, error: SelectionError) -> HttpResponse:
    return failure(str(error), 400)


@api.exception_handler(InterfaceError)
@api.exception_handler(OperationalError)
def _database_away(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The API cannot use the database: %s", error)
    return failure("The database is unavailable", 503)
