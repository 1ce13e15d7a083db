"""The form of a channel."""

from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from unfold.widgets import UnfoldBooleanWidget

from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.forms import code, line
from importer.publish.channels import links
from importer.publish.channels.models import Channel
from importer.publish.channels.operations import Settings


class TrackingField(forms.Field):
    """Parameters, typed as they stand in an address or one to a line."""

    def to_python(self, value: Any) -> dict[str, str]:
        try:
            return value if isinstance(value, dict) else links.read_tracking((value or "").splitlines())
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def prepare_value(self, value: Any) -> Any:
        return urlencode(sorted(value.items())) if isinstance(value, dict) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            return not self.disabled and self.to_python(initial) != self.to_python(data)
        except forms.ValidationError:
            return True


class ChannelForm(EditForm):
    tracking = TrackingField(
        required=False,
        widget=line("utm_source=board&utm_medium=feed"),
        help_text="Parameters that are added to each listing's links.",
    )

    class Meta:
        model = Channel
        fields = ("name", "where", "public", "title", "page_template", "tracking", "newest")
        widgets = {
            "name": line("python-canada"),
            "where": code("title:python AND country:CA"),
            "public": UnfoldBooleanWidget,
            "title": line(),
            "page_template": line("https://board.example/jobs/{id}"),
            "newest": line(),
        }

    def __init__(self, data: Any, instance: Channel) -> None:
        super().__init__(data, instance=instance)
        if instance.name:
            del self.fields["name"]

    def changes(self) -> Settings:
        return cast(Settings, {name: self.cleaned_data[name] for name in self.changed_data if name != "name"})
