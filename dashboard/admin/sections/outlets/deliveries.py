"""The file delivery: where it stands, what was sent and answered, and its controls."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options, day_range
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, log, tally
from importer.delivery import control
from importer.delivery.models import Delivery, Status
from importer.delivery.status import delivery_status

CONTROL = "delivery.change_delivery"


@action(
    Delivery,
    "Retry",
    "replay",
    CONTROL,
    lambda delivery: delivery.status == Status.FAILED,
    applies_to=Q(status=Status.FAILED),
)
def retry_deliveries(deliveries: QuerySet[Delivery]) -> Result:
    retried = control.retry(deliveries.filter(status=Status.FAILED))
    reason = "Only a failed delivery can be retried."
    return tally("Queued", retried.count, "file", reason, retried.problems)


@action(Delivery, "Pause sending", "pause", CONTROL, on_records=False)
def pause_delivery(_: str) -> Result:
    control.pause()
    return Result("Paused the delivery. Files stay pending.")


@action(Delivery, "Resume sending", "play_arrow", CONTROL, on_records=False)
def resume_delivery(_: str) -> Result:
    control.resume()
    return Result("Resumed the delivery.")


@action(Delivery, "Try again now", "replay", CONTROL, on_records=False)
def probe_delivery(_: str) -> Result:
    control.probe_now()
    return Result("The next file goes as soon as the window and the quota allow.")


class StatusFilter(Filter):
    parameter_name, title, drawn_as, everything = "status", "status", "tabs", "All"

    def options(self) -> Options:
        return ((status.value, status.label) for status in Status)


class DeliveryPage(Page):
    title, icon = "Deliveries", "outbox"
    needs_workers = True
    when_empty = (
        "Nothing sent yet",
        "Upload JSON files, or put them in the pending folder. Each is listed from its first request.",
    )
    change_list_template = "dashboard/outlets/deliveries.html"
    detail_template = "dashboard/outlets/delivery.html"
    buttons = (retry_deliveries,)
    list_display = ("file", "result", "answer", "attempts", "started")
    list_filter = (StatusFilter, *day_range("started_at"))
    ordering = ("-started_at",)
    search_fields = ("filename__startswith",)
    search_help_text = "The start of a file's name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return Delivery.objects.defer("payload", "response_body")

    def file(self, delivery: Delivery) -> str:
        return delivery.filename

    @display(description="Status")
    def result(self, delivery: Delivery) -> str:
        return cells.with_note(cells.badge(delivery.status), delivery.error_message)

    def answer(self, delivery: Delivery) -> str:
        return f"HTTP {delivery.response_status}" if delivery.response_status else cells.NOTHING

    def started(self, delivery: Delivery) -> str:
        return cells.when_exactly(delivery.started_at)

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"delivery": delivery_status(timezone.now())}

    def further_views(self) -> dict[str, View]:
        return {"upload/": self.upload}

    def upload(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "add")
        problems = []
        for file in request.FILES.getlist("files"):
            try:
                name = control.upload(file.name or "", file)
            except control.Refused as refusal:
                problems.append(f"{file.name}: {refusal}")
            else:
                log(request, Delivery, None, name, "Uploaded it to the pending folder.")
        if taken := len(request.FILES.getlist("files")) - len(problems):
            messages.success(request, f"Added {cells.counted(taken, 'file')} to the pending folder.")
            if not problems:
                return redirect(self.url())
        context = {"problems": problems, "most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        return self.render(request, "dashboard/outlets/upload.html", "Upload files", **context)
