"""The Correct form. It has every field that `importer.fields` declares correctable."""

from typing import Any

from django import forms
from django.utils import timezone
from unfold import widgets

from dashboard.admin.sections.listings.wording import in_words, label_of
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.forms import code, line
from importer.fields import FIELDS, Field, Kind
from importer.listings import checks
from importer.listings.models import Listing

# The long text comes last, across both columns.
CORRECTABLE = sorted(
    (field for field in FIELDS if field.correctable), key=lambda field: field.kind is Kind.HTML
)
# Lists are typed as text, which `corrections.correct` reads.
TYPED_AS_TEXT = {Kind.PLACES: "Toronto, Canada; Berlin", Kind.NAMES: "python, django"}
_HELP = {
    "location": "The places and the workplace follow it, unless you correct them too.",
    "salary": "The amounts follow it, unless you correct them too.",
}


def _widget(field: Field) -> Any:
    if field.choices:
        return widgets.UnfoldAdminSelectWidget
    if field.kind is Kind.FLAG:
        return widgets.UnfoldAdminNullBooleanSelectWidget
    return code(rows=12) if field.kind is Kind.HTML else line(TYPED_AS_TEXT.get(field.kind, ""))


class CorrectionForm(EditForm):
    asks_on_conflict = False  # A correction is meant to override whatever the feed says.
    in_columns = True

    class Meta:
        model = Listing
        fields = tuple(field.name for field in CORRECTABLE if field.kind not in TYPED_AS_TEXT)
        widgets = {field.name: _widget(field) for field in CORRECTABLE}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in CORRECTABLE:
            if field.kind in TYPED_AS_TEXT:
                typed = in_words(field, getattr(self.instance, field.name))
                self.fields[field.name] = forms.CharField(
                    required=False, initial=typed, widget=_widget(field)
                )
            if isinstance(choice := self.fields[field.name], forms.ChoiceField):
                choice.choices = [("", "Unknown"), *((each, each.capitalize()) for each in field.choices)]
            self.fields[field.name].label = label_of(field)
            self.fields[field.name].help_text = _HELP.get(field.name, field.help)
        self.order_fields([field.name for field in CORRECTABLE])

    def clean(self) -> None:
        """Names every impossible value at once, where `corrections.correct` would stop at the first."""
        super().clean()
        now = timezone.now()
        for name in self.cleaned_data.keys() & self.changed_data:
            try:
                checks.clean(name, self.cleaned_data[name], now)
            except forms.ValidationError as error:
                self.add_error(None, error)

    def corrections(self) -> dict[str, Any]:
        """Only what was edited. A difference in spaces or line ends is no edit."""

        def plain(value: object) -> object:
            return " ".join(value.split()) if isinstance(value, str) else value

        edited = {name: self.cleaned_data[name] for name in self.changed_data}
        return {name: value for name, value in edited.items() if plain(value) != plain(self[name].initial)}
