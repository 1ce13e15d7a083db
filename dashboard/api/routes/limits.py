"""Limits on how many tasks of an actor or a queue run at once, and how fast they start."""

from datetime import timedelta
from typing import Literal

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError
from pydantic import Field

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from scheduler import control, models
from scheduler.models.limits import LONGEST_PERIOD, MOST_TASKS
from scheduler.store import counts

router = Router(tags=["Limits"], by_alias=True)
Scope = Literal["actor", "queue"]


class NewLimit(schemas.Shape):
    concurrency: int | None = Field(
        None, strict=True, ge=1, le=MOST_TASKS, description="The most tasks that run at once."
    )
    rate: int | None = Field(
        None, strict=True, ge=1, le=MOST_TASKS, description="The most tasks that start in one period."
    )
    period_seconds: float | None = Field(
        None, strict=True, ge=1, le=LONGEST_PERIOD.total_seconds(), description="Of the rate. 1 if left out."
    )


class Limit(schemas.Shape):
    scope: Scope
    name: str
    concurrency: int | None
    rate: int | None
    period_seconds: float | None


@router.get("/limits", response=schemas.answers(list[Limit]), auth=requires("scheduler.view_limit"))
def list_limits(request: HttpRequest) -> HttpResponse:
    """The limits on actors and queues."""
    return success([limit.as_json() for limit in models.Limit.objects.all()])


@router.put(
    "/limits/{scope}/{name}", response=schemas.answers(Limit), auth=requires("scheduler.change_limit")
)
def set_limit(request: HttpRequest, scope: Scope, name: str, limit: NewLimit) -> HttpResponse:
    """Limit an actor or a queue across all workers, in place of any limit that it has."""
    if name not in counts.known_names(scope):
        raise HttpError(404, f"No {scope} has this name")
    stored = control.set_limit(
        **{scope: name},
        concurrency=limit.concurrency,
        rate=limit.rate,
        period=timedelta(seconds=limit.period_seconds or 1),
    )
    return success(stored.as_json())


@router.delete(
    "/limits/{scope}/{name}", response=schemas.answers(Limit), auth=requires("scheduler.delete_limit")
)
def remove_limit(request: HttpRequest, scope: Scope, name: str) -> HttpResponse:
    """Remove a limit, and give it as it was."""
    if not (name.isprintable() and (limit := models.Limit.objects.filter(scope=scope, name=name).first())):
        raise HttpError(404, f"No {scope} of this name has a limit")
    limit.delete()
    return success(limit.as_json())
