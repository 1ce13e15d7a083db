"""The forms of a target. Its folders are left to the command, since they can name any place on the server."""

from typing import Any, cast

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanWidget

from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.forms import code, line
from dashboard.admin.shared.typed_keys import KeyedForm
from importer.delivery.errors import Refused
from importer.delivery.models import Target
from importer.delivery.targets import pace_text
from importer.delivery.targets.operations import Changes
from importer.publish.channels.models import Channel


def pace_field(name: str) -> forms.CharField:
    def validate(text: str) -> None:
        try:
            pace_text.parse(name, text)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    setting = pace_text.SETTINGS[name]
    help_text = f"{setting.expected[0].upper()}{setting.expected[1:]}."
    return forms.CharField(
        label=setting.label, required=False, widget=line(), help_text=help_text, validators=[validate]
    )


class PaceForm(EditForm):
    in_columns = True

    class Meta:
        model = Target
        fields = ()

    def __init__(self, data: Any, instance: Target) -> None:
        super().__init__(data, instance=instance, initial=pace_text.spell(instance.pace_values))
        for name, inherited in pace_text.spell(instance.inherited_pace).items():
            self.fields[name] = pace_field(name)
            self.fields[name].widget.attrs["placeholder"] = inherited

    def changes(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class AddressForm(KeyedForm):
    url = forms.CharField(
        label="Address", widget=line("https://api.example.com/jobs"), help_text="Each request is posted here."
    )
    channel = forms.ChoiceField(
        label="Sends",
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text="A channel's listings are pushed as signed events. A target cannot change to or from files.",
    )
    body = forms.CharField(
        label="Shape of the body",
        required=False,
        widget=code("{action: type, id: data._id, title: data.title}", 2),
        help_text="For a push: a JMESPath expression over {type, timestamp, data}. Optional.",
    )
    field_order = ["name", "url", "headers", "channel", "body"]

    class Meta:
        model = Target
        fields = ("url", "headers", "channel", "body")

    def __init__(self, data: Any, instance: Target, session: Any) -> None:
        super().__init__(data, instance, session)
        files = [] if instance.channel else [("", "The files of its pending folder")]
        channels = [(channel.name, f"The channel {channel}") for channel in Channel.objects.all()]
        cast(forms.ChoiceField, self.fields["channel"]).choices = files + channels
        if instance.url and not instance.channel:
            del self.fields["channel"], self.fields["body"]

    def changes(self) -> Changes:
        names = (name for name in AddressForm.Meta.fields if name in self.fields)
        return cast(Changes, {name: self.cleaned_data[name] for name in names})


class NewTargetForm(AddressForm):
    name = forms.CharField(
        widget=line("partner"), help_text="Small letters, digits, hyphens and underscores."
    )
    from_now = forms.BooleanField(
        label="Push only what changes from now on", required=False, widget=UnfoldBooleanWidget
    )
    warmup = pace_field("warmup")

    def changes(self) -> Changes:
        return super().changes() | Changes(pace={"warmup": self.cleaned_data["warmup"]})
