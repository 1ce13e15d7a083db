"""How each delivery target is getting on."""

from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Query, Router
from ninja.errors import HttpError

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from importer.delivery import status
from importer.delivery.errors import Refused
from importer.delivery.models import DEFAULT

router = Router(tags=["Delivery"], by_alias=True)
MAY_VIEW = requires("delivery.view_delivery")


class TargetStatus(schemas.DeliveryStatus):
    target: str
    channel: str | None
    failed: int


class Waiting(schemas.Shape):
    name: str
    event: str | None
    reason: str
    until: datetime | None


@router.get("/delivery/status", response=schemas.answers(TargetStatus), auth=MAY_VIEW)
def get_delivery_status(request: HttpRequest, target: str = DEFAULT) -> HttpResponse:
    """A target's quota for today, its next send and its backlog."""
    try:
        return success(status.delivery_status(timezone.now(), target).as_json())
    except Refused:
        raise HttpError(404, "No target has this name") from None


@router.get("/delivery/waiting", response=schemas.answers(list[Waiting]), auth=MAY_VIEW)
def list_waiting(
    request: HttpRequest,
    target: str = DEFAULT,
    limit: int = Query(50, ge=1, le=500),  # type: ignore[type-arg]
) -> HttpResponse:
    """The first files or events that wait for a target, with the reason and about when each will go."""
    try:
        return success([row.as_json() for row in status.waiting(timezone.now(), target, most=limit)])
    except Refused:
        raise HttpError(404, "No target has this name") from None


@router.get("/targets", response=schemas.answers(list[TargetStatus]), auth=MAY_VIEW)
def list_targets(request: HttpRequest) -> HttpResponse:
    """The status of every target, `default` first."""
    return success([each.as_json() for each in status.every_status(timezone.now())])
