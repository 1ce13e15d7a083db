"""The forms that run an actor, once or on a schedule."""

import re
from datetime import timedelta
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget

from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.filters import same_labels
from dashboard.admin.shared.forms import JsonField, code, line
from scheduler.models import Schedule
from scheduler.periodic.slots import interval_in_words
from scheduler.process.registry import actors, check_arguments

_UNIT_SECONDS = {"second": 1, "sec": 1, "s": 1, "minute": 60, "min": 60, "m": 60}
_UNIT_SECONDS |= {"hour": 3_600, "hr": 3_600, "h": 3_600, "day": 86_400, "d": 86_400, "week": 604_800}
_AMOUNT = re.compile(rf"(\d{{1,10}}(?:\.\d+)?) ?({'|'.join(_UNIT_SECONDS)})(?:(?<=[a-z]{{2}})s)? ?")
_CLOCK = re.compile(r"(?:\d+ (?:days?,? )?)?\d+:\d\d:\d\d(?:\.\d+)?")


def actor_choices() -> list[tuple[str, str]]:
    return [("", "Choose an actor"), *same_labels(sorted(actors()))]


class IntervalField(forms.DurationField):
    """Takes "15 minutes", "1h 30m" or "00:15:00". Django would read "12:00" as minutes, and "12" as seconds."""

    def to_python(self, value: Any) -> timedelta | None:
        if not isinstance(value, str):
            return super().to_python(value)
        text = " ".join(value.lower().split())
        if not text or _CLOCK.fullmatch(text):
            return super().to_python(text)
        if _AMOUNT.sub("", text):
            raise forms.ValidationError(
                'Give the unit, as in "12 minutes" or "12 hours". For a time of day, use a cron rule: 0 12 * * *.'
            )
        seconds = sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in _AMOUNT.findall(text))
        return super().to_python(f"{seconds:f}")

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, timedelta):
            return value
        words = interval_in_words(value)
        return words if _AMOUNT.fullmatch(words) and self.to_python(words) == value else str(value)


class RunForm(forms.Form):
    actor = forms.ChoiceField(choices=actor_choices, widget=UnfoldAdminSelectWidget)
    args = JsonField(list, label="Arguments", widget=code('["a name", 3]'))
    kwargs = JsonField(dict, label="Keyword arguments", widget=code('{"force": true}'))

    def clean(self) -> None:
        if not self.errors:
            try:
                check_arguments(*(self.cleaned_data[name] for name in ("actor", "args", "kwargs")))
            except ValueError as error:
                raise forms.ValidationError(str(error)) from None


class RuleForm(EditForm):
    """When a schedule runs. This much an operator may edit."""

    interval = IntervalField(
        required=False,
        widget=line("15 minutes"),
        help_text="In place of a cron rule. An interval is the same in every time zone.",
    )

    class Meta:
        model = Schedule
        fields = ("cron", "timezone", "interval")
        labels = {"cron": "Cron rule", "timezone": "Time zone of the cron rule"}
        widgets = {"cron": line("0 9 * * MON-FRI"), "timezone": line()}

    def add_error(self, field: str | None, error: Any) -> None:
        """The field, the model and its constraint each object to the same slip. One message is enough."""
        super().add_error(field, error)
        for errors in self.errors.values():
            del errors[1:]
        if "interval" in self.errors:  # The model would go on to say that no interval was given.
            self.errors.pop("__all__", None)


class ScheduleForm(RuleForm):
    actor = forms.ChoiceField(choices=actor_choices, widget=UnfoldAdminSelectWidget)
    args = JsonField(list, label="Arguments", widget=code('["a name", 3]', 2))
    kwargs = JsonField(dict, label="Keyword arguments", widget=code('{"force": true}', 2))

    class Meta(RuleForm.Meta):
        fields = ("name", "actor", *RuleForm.Meta.fields, "args", "kwargs")  # type: ignore[assignment]
        widgets = RuleForm.Meta.widgets | {"name": line()}
