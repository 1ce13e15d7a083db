"""Forms that edit a record which may change while they are open."""

from functools import cached_property
from typing import Any

from django import forms


class EditForm(forms.ModelForm):  # type: ignore[type-arg]
    """Saves only what the user edited. Every other field takes the value that the record has now.

    The page carries the value that each field was drawn with, and `changed_data` compares with that.
    """

    data: Any
    # Whether to ask before overwriting a field that has also been changed by someone else.
    asks_on_conflict = True

    def __getitem__(self, name: str) -> forms.BoundField:
        bound = super().__getitem__(name)
        # A program that posts the form sends no drawn values, and is compared with the record itself.
        bound.field.show_hidden_initial = self._has_drawn_values or not self.is_bound
        return bound

    @property
    def _has_drawn_values(self) -> bool:
        return any(name.startswith(self.add_initial_prefix("")) for name in self.data)

    @cached_property
    def changed_data(self) -> list[str]:
        """A text that comes back as it was drawn is untouched, even if it would no longer be valid."""
        posted = ((name, self.data.get(self[name].html_initial_name)) for name in super().changed_data)
        return [name for name, drawn in posted if drawn is None or drawn != self[name].data]

    def full_clean(self) -> None:
        if not self._has_drawn_values:
            super().full_clean()
            return
        # A browser sends nothing for an empty list, and Django would then draw the typed value in its place.
        self.data = self.data.copy()
        for bound in self:
            self.data.setlistdefault(bound.html_initial_name)
        edited = self.changed_data
        untouched = [field for name, field in self.fields.items() if not (name in edited or field.disabled)]
        # Django ignores what is posted for a disabled field, and cleans the record's own value instead.
        for field in untouched:
            field.disabled = True
        try:
            super().full_clean()
        finally:
            for field in untouched:
                field.disabled = False
        if self.asks_on_conflict and self.instance.pk:
            for name in edited:
                self._refuse_once_if_changed_meanwhile(self[name])

    def _refuse_once_if_changed_meanwhile(self, bound: forms.BoundField) -> None:
        field, drawn_name = bound.field, bound.html_initial_name
        if isinstance(field, forms.ModelMultipleChoiceField):
            drawn: Any = self.data.getlist(drawn_name)
        else:
            drawn = self.data.get(drawn_name, "")
        if not (field.has_changed(bound.initial, drawn) and field.has_changed(bound.initial, bound.data)):
            return
        stored = field.prepare_value(bound.initial)
        self.add_error(
            bound.name, "Someone changed this while the form was open. Save again to overwrite it."
        )
        values = stored if isinstance(stored, list) else ["" if stored is None else stored]
        self.data.setlist(drawn_name, list(map(str, values)))
