"""How a task is getting on."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from scheduler.models import Task

router = Router(tags=["Status"], by_alias=True)


@router.get("/tasks/{id}", response=schemas.answers(schemas.Task), auth=requires("scheduler.view_task"))
def get_task(request: HttpRequest, id: str) -> HttpResponse:
    """A task's state, progress and result."""
    try:
        return success(Task.objects.get(pk=id).as_json())
    except (Task.DoesNotExist, ValidationError):
        raise HttpError(404, "No task has this id") from None
