"""Shared rules. The form shows what a rule would drop while it is typed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.widgets import UnfoldAdminSelectWidget

from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.forms import code, line
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result
from importer.enrich import rule_effects, rules
from importer.enrich.followers import catch_up_for_request
from importer.enrich.models import Rule
from importer.search.errors import SelectionError
from importer.search.results.time_limit import time_limit
from importer.search.where.fields import comparers

STILL_WORKING = "The rules have not reached every stored listing yet. A worker does the rest."


@action(
    Rule,
    "Remove",
    "delete",
    "enrich.delete_rule",
    question="Remove {}? The listings that nothing else withholds come back.",
)
def remove_rules(chosen: QuerySet[Rule]) -> Result:
    if not (removed := list(chosen)):
        return Result(warning="Nothing changed: it is gone already.")
    freed = cells.counted(rule_effects.freed_without(removed).count(), "listing")
    for rule in removed:
        rules.remove(rule)
    done = f"Removed {cells.counted(len(removed), 'rule')}, which brings back {freed}."
    return Result(done, "" if catch_up_for_request() else STILL_WORKING)


class RuleForm(EditForm):
    class Meta:
        model = Rule
        fields = ("name", "effect", "where", "feeds")
        widgets = {"name": line("stale"), "where": code("age:>90d"), "feeds": line()}
        help_texts = {"feeds": "Names with commas between them. With none, the rule is for all feeds."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["effect"].widget = UnfoldAdminSelectWidget(choices=Rule.Effect.choices)


class RulePage(Page):
    title, icon, add_label = "Rules", "rule", "Add a rule"
    when_empty = (
        "No shared rules",
        "A rule keeps listings from readers, such as all that are over 90 days old.",
    )
    is_live = False
    detail_template = "dashboard/listings/rule.html"
    buttons = (remove_rules,)
    list_display = ("name", "condition", "for_feeds", "dropped")
    ordering = ("name",)

    def rows(self, shown: PagedList, start: int, stop: int) -> list[Rule]:
        listed = super().rows(shown, start, stop)
        for rule, count in rule_effects.dropped_counts(listed).items():
            vars(rule)["count"] = count
        return listed

    def condition(self, rule: Rule) -> str:
        verb = "Drop" if rule.effect == Rule.Effect.DROP else "Keep only"
        return format_html("{} <code>{}</code>", verb, Truncator(rule.where).chars(60))

    @display(description="Feeds")
    def for_feeds(self, rule: Rule) -> str:
        return Truncator(", ".join(rule.feeds)).chars(30) or "All"

    @display(description="Open listings dropped")
    def dropped(self, rule: Any) -> str:
        return cells.badge("invalid") if rule.count is None else cells.number(rule.count)

    def detail_context(self, record: Rule) -> dict[str, Any]:
        try:
            dropped = rule_effects.dropped_by(record)
        except SelectionError as error:
            return {"mistake": error}
        return {"dropped": dropped.count(), "examples": dropped[: rule_effects.EXAMPLES]}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("enrich.add_rule")

    def further_views(self) -> dict[str, View]:
        return {"<int:pk>/edit/": self.edit, "trial/": self.trial}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        return self._form(request, Rule(), self.add_label)

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(request, "change")
        if not (rule := Rule.objects.filter(pk=pk).first()):
            return self.gone(request)
        return self._form(request, rule, f"Edit {rule}")

    def trial(self, request: HttpRequest) -> HttpResponse:
        """The dry run of the rule in the address, as a part of the form's page."""
        self.require(request, "view")
        effect, where, feeds = (request.GET.get(name, "") for name in ("effect", "where", "feeds"))
        rule = Rule(
            effect=effect, where=where, feeds=[name.strip() for name in feeds.split(",") if name.strip()]
        )
        rule.pk = int(edited) if (edited := request.GET.get("rule", "")[:18]).isdecimal() else None
        return self.render(request, "dashboard/listings/trial.html", "", **_dry_run(rule))

    def _form(self, request: HttpRequest, rule: Rule, title: str) -> HttpResponse:
        form = RuleForm(request.POST or None, instance=rule)
        if form.is_valid():
            verb = "Changed" if rule.pk else "Added"
            try:
                rules.save(rule)
            except forms.ValidationError as error:
                form.add_error(None, error)
            else:
                self.report(request, rule.pk, str(rule), f"{verb} the rule: {rule.effect} {rule.where}")
                if not catch_up_for_request():
                    messages.warning(request, STILL_WORKING)
                return redirect(self.url("change", rule.pk))
        context = {"form": form, "where_fields": [name for name in comparers() if "." not in name]}
        return self.render(request, "dashboard/listings/rule_form.html", title, **context, **_dry_run(rule))


def _dry_run(rule: Rule) -> dict[str, Any]:
    if not rule.where.strip():
        return {}
    try:
        rules.check(rule, with_name=False)
        with time_limit():
            return {"trial": rule_effects.trial(rule)}
    except SelectionError as error:
        return {"mistake": error}
    except forms.ValidationError as error:
        at = getattr(error.__cause__, "position", None)
        return {
            "mistake": " ".join(error.messages),
            "cut": at is not None and (rule.where[:at], rule.where[at:]),
        }
