"""Targets: the APIs that files and events go to, and the pace of each."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from dashboard.admin.sections.outlets.named_page import NamedPage
from dashboard.admin.sections.outlets.sending import state_of, telling_refusals
from dashboard.admin.sections.outlets.target_forms import AddressForm, NewTargetForm, PaceForm
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.charts import Chart, Column
from dashboard.admin.shared.pages import View
from dashboard.admin.shared.reporting import Result, log
from importer.delivery import status
from importer.delivery.errors import Refused
from importer.delivery.models import Target
from importer.delivery.posting import headers
from importer.delivery.status import workers
from importer.delivery.targets import operations, pace_text

DAYS_AHEAD = 14
MOST_WAITING_SHOWN = 8


@action(
    Target,
    "Remove",
    "delete",
    "delivery.delete_target",
    question="Remove the target {}? Its records go, and what waits is never sent. A partner is told nothing.",
    on_records=False,
)
@telling_refusals
def remove_target(name: str) -> Result:
    operations.remove(name)
    return Result(f"Removed the target {name}.")


def coming_days(target: Target) -> Chart:
    days = status.outlook(timezone.now(), target, DAYS_AHEAD)
    columns = [
        Column(f"{day.day.day} {day.day:%b}", {"sent": day.sent, "planned": day.projected}, day.quota)
        for day in days
    ]
    return _QuotaChart({"sent": "busy", "planned": "planned"}, columns)


class _QuotaChart(Chart):
    """The quotas are worth drawing even while nothing waits."""

    @property
    def is_empty(self) -> bool:
        return super().is_empty and not any(column.ceiling for column in self.columns)


class TargetPage(NamedPage):
    """The target `default` need not have a row, so these views do not read the table directly."""

    title, icon, add_label = "Targets", "send", "Add a target"
    needs_workers = True
    detail_template = "dashboard/outlets/target.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(request, "view")
        states = [state_of(target.name, timezone.now(), 0) for target in Target.objects.every()]
        return self.render(request, "dashboard/outlets/targets.html", self.title, states=states, live=True)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Target | None:
        try:
            return workers.as_they_see(object_id)
        except Refused:
            return None

    def detail_context(self, record: Target) -> dict[str, Any]:
        values = pace_text.spell(record.pace_values)
        return {
            "state": state_of(record.name, timezone.now(), MOST_WAITING_SHOWN),
            "chart": coming_days(record),
            "pace": [(pace_text.SETTINGS[name].label, value) for name, value in values.items()],
            "header_names": ", ".join(record.request_headers),
        }

    def further_views(self) -> dict[str, View]:
        return {"<name>/pace/": self.pace, "<name>/edit/": self.edit, "<name>/secret/": self.secret}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("delivery.add_target")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        if (form := NewTargetForm(request.POST or None, Target(name=""), request.session)).is_valid():
            typed = form.cleaned_data
            try:
                target = operations.add(typed["name"], from_now=typed["from_now"], **form.changes())
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                form.forget_keys()
                return self._done(request, target, f"Added the target {target}.", is_secret_new=True)
        return self.render_form(request, self.add_label, form, "It starts to send at once.", "Add")

    def edit(self, request: HttpRequest, name: str) -> HttpResponse:
        self.require(request, "change")
        if not (target := self.get_object(request, name)) or target.is_default:
            return self.gone(request)
        if (form := AddressForm(request.POST or None, target, request.session)).is_valid():
            try:
                operations.edit(name, **form.changes())
            except Refused as refusal:
                form.add_error(None, str(refusal))
            else:
                form.forget_keys()
                return self._done(request, target, f"Changed the target {name}.")
        return self.render_form(request, f"Edit {name}", form, "The change holds from the next request on.")

    def pace(self, request: HttpRequest, name: str) -> HttpResponse:
        self.require(request, "change")
        if not (target := self.get_object(request, name)):
            return self.gone(request)
        if (form := PaceForm(request.POST or None, target)).is_valid():
            if "preview" in request.POST:
                operations.apply_pace(target, form.changes())
            elif form.changes():
                operations.edit(name, pace=form.changes())
                return self._done(request, target, f"Changed the pace of {name}.")
            else:
                return redirect(self.url("change", name))
        context = {
            "form": form,
            "record": target,
            "chart": coming_days(target),
            "quota": bool(target.pace.quotas),
        }
        return self.render(request, "dashboard/outlets/pace.html", f"The pace of {name}", **context)

    def secret(self, request: HttpRequest, name: str) -> HttpResponse:
        self.require(request, "change")
        if not ((target := self.get_object(request, name)) and target.channel):
            return self.gone(request)
        if request.method == "POST":
            target = operations.edit(name, secret=headers.new_secret())
            return self._done(request, target, "Replaced the signing secret.", is_secret_new=True)
        intro = "Events are signed with the new secret at once, so the partner refuses them until it has it."
        return self.render_form(request, f"A new secret for {name}", forms.Form(), intro, "Replace")

    def _done(
        self, request: HttpRequest, target: Target, done: str, is_secret_new: bool = False
    ) -> HttpResponse:
        if is_secret_new and target.secret:
            log(request, Target, target.name, target.name, done)
            return self.render(request, "dashboard/outlets/secret.html", target.name, record=target)
        self.report(request, target.name, target.name, done)
        return redirect(self.url("change", target.name))
