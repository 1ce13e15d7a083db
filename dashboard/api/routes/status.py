"""How a task and the file delivery are getting on."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router
from ninja.errors import HttpError

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from importer.delivery.status import delivery_status
from scheduler.models import Task

router = Router(tags=["Status"], by_alias=True)


@router.get("/tasks/{id}", response=schemas.answers(schemas.Task), auth=requires("scheduler.view_task"))
def get_task(request: HttpRequest, id: str) -> HttpResponse:
    """A task's state, progress and result."""
    try:
        return success(Task.objects.get(pk=id).as_json())
    except (Task.DoesNotExist, ValidationError):
        raise HttpError(404, "No task has this id") from None


@router.get(
    "/delivery/status",
    response=schemas.answers(schemas.DeliveryStatus),
    auth=requires("delivery.view_delivery"),
)
def get_delivery_status(request: HttpRequest) -> HttpResponse:
    """Today's quota, the next send and the backlog."""
    return success(delivery_status(timezone.now()).as_json())
