"""Limits on actors and queues, which hold across all workers."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.duration import duration_string
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, tally
from scheduler.models import Limit, Task
from scheduler.recurrence import interval_in_words
from scheduler.store import counts
from scheduler.store.states import State

PERIODS = (timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1), timedelta(days=1))
INTRO = (
    "It holds across all workers, from their next claim on. Tasks over the limit wait in their place, and use no "
    "attempt. A rate spreads the starts evenly over its period."
)


@action(
    Limit,
    "Remove",
    "delete",
    "scheduler.delete_limit",
    question="Remove {}? Waiting tasks then start as fast as the workers can take them.",
)
def remove_limits(limits: QuerySet[Limit]) -> Result:
    return tally("Removed", limits.delete()[0], "limit", "Nothing changed: it is gone already.")


class LimitForm(EditForm):
    class Meta:
        model = Limit
        fields = ("concurrency", "rate", "period")
        widgets = {"concurrency": UnfoldAdminIntegerFieldWidget, "rate": UnfoldAdminIntegerFieldWidget}
        help_texts = {"period": "Of the rate."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        periods = sorted({*PERIODS, self.instance.period})  # A command may have set another.
        choices = [(duration_string(period), interval_in_words(period)) for period in periods]
        self.fields["period"].widget = UnfoldAdminSelectWidget(choices=choices)


class NewLimitForm(LimitForm):
    subject = forms.ChoiceField(label="Actor or queue", widget=UnfoldAdminSelectWidget)
    field_order = ["subject"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        groups = [
            (f"{scope.title()}s", [(f"{scope}:{name}", name) for name in counts.known_names(scope)])
            for scope in Limit.Scope.values
        ]
        self.fields["subject"].choices = [("", "Choose one"), *groups]  # type: ignore[attr-defined]

    def clean_subject(self) -> str:
        subject: str = self.cleaned_data["subject"]
        self.instance.scope, self.instance.name = subject.split(":", 1)
        if Limit.objects.filter(scope=self.instance.scope, name=self.instance.name).exists():
            raise forms.ValidationError(f"The {self.instance} has a limit already. Edit that one.")
        return subject


class LimitPage(Page):
    title, icon, add_label = "Limits", "speed", "Add a limit"
    when_empty = (
        "No limits",
        "Add one to cap how many tasks of an actor or a queue run at once, or start in a period.",
    )
    buttons = (remove_limits,)
    list_display = ("subject", "at_once", "pace", "running", "change")
    ordering = ("scope", "name")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Limit]:
        def running(**scope: OuterRef) -> Subquery:
            tasks = Task.objects.filter(state=State.PROCESSING, **scope)
            return Subquery(tasks.values(n=Func("pk", function="count", output_field=IntegerField())))

        return Limit.objects.annotate(
            of_actor=running(actor=OuterRef("name")), of_queue=running(queue=OuterRef("name"))
        )

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        may_edit = request.user.has_perm("scheduler.change_limit")
        return [column for column in super().get_list_display(request) if may_edit or column != "change"]

    @display(description="Actor or queue")
    def subject(self, limit: Limit) -> str:
        tasks = cells.link(limit.name, "scheduler_task_changelist", **{limit.scope: limit.name})
        return cells.with_note(tasks, limit.scope.capitalize())

    @display(description="Concurrency")
    def at_once(self, limit: Limit) -> str:
        return f"{limit.concurrency:,} at once" if limit.concurrency else cells.NOTHING

    @display(description="Rate")
    def pace(self, limit: Limit) -> str:
        return limit.rate_in_words or cells.NOTHING

    @display(description="Running now")
    def running(self, limit: Limit) -> str:
        return cells.number(getattr(limit, f"of_{limit.scope}"), "busy")

    @display(description="")
    def change(self, limit: Limit) -> str:
        return cells.link("Edit", "scheduler_limit_edit", limit.pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("scheduler.add_limit")

    def further_views(self) -> dict[str, View]:
        return {"<int:pk>/edit/": self.edit}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        return self._form(request, NewLimitForm(request.POST or None), self.add_label)

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(request, "change")
        if not (limit := Limit.objects.filter(pk=pk).first()):
            return self.gone(request)
        return self._form(request, LimitForm(request.POST or None, instance=limit), f"Limit on the {limit}")

    def _form(self, request: HttpRequest, form: LimitForm, title: str) -> HttpResponse:
        if not form.is_valid():
            return self.render_form(request, title, form, INTRO)
        limit = form.save()
        self.report(request, limit.pk, str(limit), f"Limited the {limit} to {limit.in_words}.")
        return redirect(self.url())
