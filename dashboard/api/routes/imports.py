"""Imports: their history, their totals, and starting one."""

from functools import partial
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from ninja import Header, Query, Router
from ninja.errors import HttpError

from dashboard.api import idempotency, schemas
from dashboard.api.access import caller, requires
from dashboard.api.answers import success
from dashboard.api.paging import as_page, page_of
from dashboard.api.parameters import ImportFilters
from importer.feeds import history, operations
from importer.feeds.models import Feed, ImportLog
from scheduler.models import Task

router = Router(tags=["Imports"], by_alias=True, auth=requires("feeds.view_importlog"))


@router.get("/jobs/import-history", response=schemas.answers(schemas.ImportLogPage))
def list_import_logs(request: HttpRequest, filters: Query[ImportFilters]) -> HttpResponse:
    """Import logs, newest first."""
    logs = ImportLog.objects.filter(**filters.model_dump(include={"source", "status"}, exclude_defaults=True))
    return success(as_page("logs", ImportLog.objects.all(), *page_of([logs], "timestamp", filters), filters))


@router.get("/jobs/stats", response=schemas.answers(list[schemas.SourceStats]))
def get_import_stats(request: HttpRequest) -> HttpResponse:
    """The totals of each source's finished imports, most imports first."""
    totals = sorted(history.totals_by_source().items(), key=lambda total: -total[1]["imports"])
    return success([_stats(source, sums) for source, sums in totals])


@router.post(
    "/feeds/{name}/import", response=schemas.answers(schemas.Task, 202), auth=requires("feeds.run_feed")
)
def start_import(
    request: HttpRequest, name: str, key: Annotated[str, Header(alias="Idempotency-Key", max_length=255)] = ""
) -> HttpResponse:
    """Start an import, or join the one that is waiting or running. A repeated key gives the same task."""
    if not (name.isprintable() and (feed := Feed.objects.filter(name=name).first())):
        raise HttpError(404, "No feed has this name")
    start = partial(operations.import_now, feed)
    task = idempotency.once([caller(request), name, key], start) if key else Task.objects.get(pk=start())
    return success(task.as_json(), 202, {"Location": reverse("rest:get_task", args=[task.pk])})


def _stats(source: str, sums: dict[str, int]) -> dict[str, Any]:
    return {
        "_id": source,
        "totalImports": sums["imports"],
        "totalJobs": sums["new"] + sums["updated"],
        **{f"{count}Jobs": sums[count] for count in ("new", "updated", "failed")},
        "avgDuration": sums["duration"] / sums["imports"],
    }
