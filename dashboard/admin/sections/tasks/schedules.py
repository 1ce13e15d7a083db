"""Schedules: the rule in words, the next runs, and running one now."""

from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from dashboard.admin.sections.tasks.forms import RuleForm, ScheduleForm
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.pages import Page, View, is_superuser
from dashboard.admin.shared.reporting import Result, tally
from scheduler.models import Schedule
from scheduler.periodic import schedules

RUNS_SHOWN = 8
REMOVABLE = Q(declared_rule="") | ~Q(error="")


@action(Schedule, "Run now", "bolt", "scheduler.change_schedule")
def run_schedules(chosen: QuerySet[Schedule]) -> Result:
    sent, problems = 0, []
    for schedule in chosen:
        try:
            schedules.run_now(schedule)
            sent += 1
        except ValueError as error:
            problems.append(f"{schedule}: {error}")
    return tally("Sent", sent, "task", "That schedule has been removed.", problems)


@action(
    Schedule,
    "Pause",
    "pause",
    "scheduler.change_schedule",
    lambda schedule: not schedule.paused,
    applies_to=Q(paused=False),
)
def pause_schedules(chosen: QuerySet[Schedule]) -> Result:
    return tally(
        "Paused", _set_paused(chosen, True), "schedule", "Nothing changed: none of them was running."
    )


@action(
    Schedule,
    "Resume",
    "play_arrow",
    "scheduler.change_schedule",
    lambda schedule: schedule.paused,
    applies_to=Q(paused=True),
)
def resume_schedules(chosen: QuerySet[Schedule]) -> Result:
    return tally(
        "Resumed", _set_paused(chosen, False), "schedule", "Nothing changed: none of them was paused."
    )


@action(
    Schedule,
    "Remove",
    "delete",
    "scheduler.delete_schedule",
    offered_for=lambda schedule: not schedule.declared_rule or schedule.error,
    question="Remove {}? Its past runs stay.",
    applies_to=REMOVABLE,
)
def remove_schedules(chosen: QuerySet[Schedule]) -> Result:
    removed = [schedule.delete() for schedule in chosen.filter(REMOVABLE)]
    reason = "Nothing changed: it is gone already, or is declared in code, which would bring it back."
    return tally("Removed", len(removed), "schedule", reason)


def _set_paused(chosen: QuerySet[Schedule], paused: bool) -> int:
    changing = [schedule for schedule in chosen.exclude(paused=paused) if _is_sound(schedule)]
    for schedule in changing:
        schedule.paused = paused
        schedule.save()
    return len(changing)


def _is_sound(schedule: Schedule) -> bool:
    """Whether its rule can be used. One that is declared in code has not been checked by a form."""
    try:
        schedule.rule.check(timezone.now())
    except ValueError:
        return False
    return True


def _upcoming(schedule: Schedule, most: int) -> list[datetime]:
    return list(islice(schedule.upcoming(timezone.now()), most)) if _is_sound(schedule) else []


class SchedulePage(Page):
    """Whoever chooses a schedule's actor and arguments can run any actor, so only superusers may."""

    title, icon, add_label = "Schedules", "schedule", "Add a schedule"
    when_empty = ("No schedules yet", "The built-in ones appear at the scheduler's first tick.")
    needs_workers = True
    detail_template = "dashboard/tasks/schedule.html"
    buttons = (run_schedules, pause_schedules, resume_schedules)
    list_display = ("schedule", "rule_", "state", "next_runs")
    ordering = ("name",)
    search_fields = ("name", "actor")
    search_help_text = "Search by name or actor"

    def schedule(self, schedule: Schedule) -> str:
        return cells.with_note(schedule.name, "" if schedule.actor == schedule.name else schedule.actor)

    def rule_(self, schedule: Schedule) -> str:
        return cells.with_note(
            schedule.rule.in_words() if _is_sound(schedule) else "Not valid", schedule.cron
        )

    def state(self, schedule: Schedule) -> str:
        word = "paused" if schedule.paused else "failing" if schedule.error else "active"
        return cells.with_note(cells.badge(word), schedule.error)

    def next_runs(self, schedule: Schedule) -> str:
        if not (runs := _upcoming(schedule, 3)):
            return cells.NOTHING
        clock = "%H:%M:%S" if runs[-1] - runs[0] < timedelta(days=1) else "%d %b %H:%M"
        return cells.with_note(
            cells.when(runs[0]), ", ".join(f"{timezone.localtime(run):{clock}}" for run in runs)
        )

    def detail_context(self, record: Schedule) -> dict[str, Any]:
        return {
            "rule": self.rule_(record),
            "state": self.state(record),
            "runs": _upcoming(record, RUNS_SHOWN),
        }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_superuser(request)

    def further_views(self) -> dict[str, View]:
        return {"<int:pk>/edit/": self.edit}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not is_superuser(request):
            raise PermissionDenied
        return self._form(request, ScheduleForm(request.POST or None), self.add_label)

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(request, "change")
        if not (schedule := Schedule.objects.filter(pk=pk).first()):
            return self.gone(request)
        kind = ScheduleForm if is_superuser(request) and not schedule.declared_rule else RuleForm
        return self._form(request, kind(request.POST or None, instance=schedule), f"Edit {schedule}")

    def _form(self, request: HttpRequest, form: RuleForm, title: str) -> HttpResponse:
        if not form.is_valid():
            return self.render_form(
                request, title, form, "Give a cron rule or an interval. It takes effect at once."
            )
        schedule = form.save()
        self.report(request, schedule.pk, schedule.name, f"Saved {schedule}: {schedule.rule.in_words()}.")
        return redirect(self.url("change", schedule.pk))
