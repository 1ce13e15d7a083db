"""Fields and widgets that look like Unfold's own."""

import json
from typing import Any

from django import forms
from unfold import widgets

from dashboard.admin.shared.cells import pretty_json


def line(placeholder: str = "") -> Any:
    return widgets.UnfoldAdminTextInputWidget({"placeholder": placeholder, "autocomplete": "off"})


def code(placeholder: str = "", rows: int = 3) -> Any:
    attrs = {"placeholder": placeholder, "rows": rows, "class": "jm-code-input", "spellcheck": "false"}
    return widgets.UnfoldAdminTextareaWidget(attrs)


class JsonField(forms.JSONField):
    """An optional JSON list or object, shown indented. Its errors say where the fault is."""

    def __init__(self, shape: type[list[Any]] | type[dict[str, Any]], **options: Any) -> None:
        super().__init__(required=False, **options)
        self.shape = shape

    def to_python(self, value: Any) -> Any:
        if isinstance(value, self.shape):  # A stored value, which was checked when it was typed.
            return value
        try:
            parsed = json.loads(value) if value and value.strip() else self.shape()
            encoded = json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
        except (RecursionError, ValueError) as error:
            raise forms.ValidationError(f"This is not valid JSON: {error}.") from None
        if rb"\u0000" in encoded.replace(rb"\\", b""):
            raise forms.ValidationError("PostgreSQL cannot store the NUL character.")
        if not isinstance(parsed, self.shape):
            raise forms.ValidationError(f"This must be a JSON {'list' if self.shape is list else 'object'}.")
        return parsed

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            return not self.disabled and json.dumps(self.to_python(initial)) != json.dumps(
                self.to_python(data)
            )
        except forms.ValidationError:
            return True

    def bound_data(self, data: str | None, initial: Any) -> Any:
        return data

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else pretty_json(value) if value else ""
