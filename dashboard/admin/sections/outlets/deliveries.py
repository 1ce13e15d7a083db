"""What waits for each target, and what was sent and answered."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from dashboard.admin.sections.outlets.sending import CONTROL, state_of
from dashboard.admin.sections.outlets.sending import pause_delivery as pause_delivery
from dashboard.admin.sections.outlets.sending import probe_delivery as probe_delivery
from dashboard.admin.sections.outlets.sending import resume_delivery as resume_delivery
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options, day_range, same_labels
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, tally
from importer.delivery import control, uploads
from importer.delivery.errors import Refused
from importer.delivery.models import DEFAULT, Delivery, Status, Target
from importer.delivery.uploads import Uploaded

MOST_WAITING_SHOWN = 8
MOST_WAITING_LISTED = 500


@action(
    Delivery,
    "Retry",
    "replay",
    CONTROL,
    lambda delivery: delivery.status == Status.FAILED and bool(delivery.stored_as or delivery.event),
    applies_to=Q(status=Status.FAILED),
)
def retry_deliveries(deliveries: QuerySet[Delivery]) -> Result:
    failed = list(deliveries.filter(status=Status.FAILED))
    noun = "event" if all(each.event for each in failed) else "file"
    retried = control.retry(failed)
    return tally("Queued", retried.count, noun, "Only a failed delivery can be retried.", retried.problems)


class TargetFilter(Filter):
    parameter_name, title, everything = "target", "target", "Every target"

    def options(self) -> Options:
        return same_labels(target.name for target in Target.objects.every())


class StatusFilter(Filter):
    parameter_name, title, drawn_as, everything = "status", "status", "tabs", "All"

    def options(self) -> Options:
        return ((status.value, status.label) for status in Status)


class DeliveryPage(Page):
    title, icon = "Deliveries", "outbox"
    needs_workers = True
    when_empty = (
        "Nothing sent yet",
        "Upload JSON files, or put them in the pending folder. Each gets a row here with its first request.",
    )
    change_list_template = "dashboard/outlets/deliveries.html"
    detail_template = "dashboard/outlets/delivery.html"
    buttons = (retry_deliveries,)
    list_display = ("file", "result", "answer", "attempts", "started")
    list_filter = (StatusFilter, TargetFilter, *day_range("started_at"))
    ordering = ("-started_at",)
    search_fields = ("filename__startswith",)
    search_help_text = "The start of a file's name, or a listing's id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return Delivery.objects.defer("payload", "response_body")

    @display(description="File or event")
    def file(self, delivery: Delivery) -> str:
        return cells.with_note(str(delivery), "" if delivery.target == DEFAULT else f"to {delivery.target}")

    @display(description="Status")
    def result(self, delivery: Delivery) -> str:
        is_queued = delivery.status == Status.PROCESSING and not (delivery.error_message or delivery.token)
        note = "Queued to be sent again." if is_queued else delivery.error_message
        return cells.with_note(cells.badge(delivery.status), note)

    def answer(self, delivery: Delivery) -> str:
        return f"HTTP {delivery.response_status}" if delivery.response_status else cells.NOTHING

    def started(self, delivery: Delivery) -> str:
        return cells.when_exactly(delivery.started_at)

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        """The state of the chosen target, or of each one."""
        now, every = timezone.now(), Target.objects.every()
        shown = [target for target in every if request.GET.get("target", "") in ("", target.name)]
        most = MOST_WAITING_SHOWN if len(shown) == 1 else 3
        return {
            "states": [state_of(target.name, now, most) for target in shown],
            "has_several": len(every) > 1,
            "takes_files": any(not target.channel for target in shown),
        }

    def detail_context(self, record: Delivery) -> dict[str, Any]:
        return {"history": record.history.order_by("-pk")}

    def further_views(self) -> dict[str, View]:
        return {"upload/": self.upload, "waiting/": self.waiting}

    def waiting(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "view")
        try:
            state = state_of(request.GET.get("target") or DEFAULT, timezone.now(), MOST_WAITING_LISTED)
        except Refused:
            raise Http404 from None
        context = {"state": state, "has_several": True, "is_whole_page": True}
        return self.render(request, "dashboard/outlets/waiting.html", "Waiting", **context)

    def upload(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "add")
        target = request.POST.get("target") or request.GET.get("target") or DEFAULT
        problems: list[str] = []
        taken: dict[Uploaded, list[str]] = {fate: [] for fate in Uploaded}
        for file in request.FILES.getlist("files"):
            try:
                name, fate = uploads.receive(file.name or "", file, target)
            except Refused as refusal:
                problems.append(f"{file.name}: {refusal}")
            else:
                taken[fate].append(name)
        added = taken.pop(Uploaded.ADDED)
        if added:
            done = f"Added {cells.counted(len(added), 'file')} to the pending folder."
            self.report(request, None, ", ".join(added), done)
        for fate, names in taken.items():
            if names:
                messages.warning(
                    request, f"Not taken, since {fate} with the same content: {', '.join(names)}."
                )
        if request.FILES and not problems:
            return redirect(self.url() + ("" if target == DEFAULT else f"?target={target}"))
        context = {
            "problems": problems,
            "most": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "targets": [each.name for each in Target.objects.every() if not each.channel],
            "chosen": target,
        }
        return self.render(request, "dashboard/outlets/upload.html", "Upload files", **context)
