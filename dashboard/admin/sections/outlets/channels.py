"""Channels: named selections of listings, their addresses, and what they hold."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.admin.sections.outlets.channel_form import ChannelForm
from dashboard.admin.sections.outlets.channel_preview import Preview
from dashboard.admin.sections.outlets.named_page import NamedPage
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.pages import View
from dashboard.admin.shared.reporting import Result
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from importer.publish.files.catalogue import PURPOSES, file_names, path_of
from importer.publish.push.followers import pushes


@action(
    Channel,
    "Remove",
    "delete",
    "publish.delete_channel",
    question="Remove the channel {}? Its addresses stop working. No listing is touched.",
    on_records=False,
)
def remove_channel(name: str) -> Result:
    operations.remove(name)
    return Result(f"Removed the channel {name}.")


@action(
    Channel,
    "New secret",
    "key",
    "publish.change_channel",
    question="Replace the secret of {}? The addresses that hold the old one stop working at once.",
    on_records=False,
)
def replace_channel_secret(name: str) -> Result:
    operations.replace_secret(name)
    return Result(f"Replaced the secret of {name}. Give its readers the new addresses.")


class ChannelPage(NamedPage):
    title, icon, add_label = "Channels", "podcasts", "Add a channel"
    detail_template = "dashboard/outlets/channel.html"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require(request, "view")
        pushed = list(pushes().values_list("channel", "name"))
        rows = [
            (Preview.of(channel, 1), [target for name, target in pushed if name == channel.name])
            for channel in Channel.objects.all()
        ]
        return self.render(request, "dashboard/outlets/channels.html", self.title, rows=rows)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Channel | None:
        return Channel.objects.find(object_id)

    def detail_context(self, record: Channel) -> dict[str, Any]:
        return {
            "preview": Preview.of(record),
            "files": [
                (name, PURPOSES[name], path_of(record, name, with_secret=False))
                for name in file_names(record)
            ],
            "tracking": sorted(record.tracking.items()),
            "targets": pushes().filter(channel=record.name),
        }

    def further_views(self) -> dict[str, View]:
        return {"preview/": self.preview, "<name>/edit/": self.edit}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("publish.add_channel")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        if (form := ChannelForm(request.POST or None, Channel())).is_valid():
            try:
                channel = operations.add(form.cleaned_data["name"], **form.changes())
            except ValidationError as error:
                form.add_error(None, error.messages)
            else:
                self.report(request, channel.name, channel.name, f"Added the channel {channel}.")
                return redirect(self.url("change", channel.name))
        return self._form(request, self.add_label, form, "Add")

    def edit(self, request: HttpRequest, name: str) -> HttpResponse:
        self.require(request, "change")
        if not (channel := self.get_object(request, name)):
            return self.gone(request)
        if (form := ChannelForm(request.POST or None, channel)).is_valid():
            try:
                operations.edit(name, **form.changes())
            except ValidationError as error:
                form.add_error(None, error.messages)
            else:
                if form.changes():
                    self.report(request, name, name, f"Changed the channel {name}.")
                else:
                    messages.warning(request, "Nothing changed: no field was edited.")
                return redirect(self.url("change", name))
        return self._form(request, f"Edit {name}", form, "Save")

    def preview(self, request: HttpRequest) -> HttpResponse:
        """The form's script asks for this as the user types."""
        self.require(request, "view")
        return render(request, "dashboard/outlets/channel_preview.html", {"preview": _typed(request.GET)})

    def _form(self, request: HttpRequest, title: str, form: ChannelForm, submit: str) -> HttpResponse:
        preview = _typed(form.data) if form.is_bound else Preview.of(form.instance)
        template = "dashboard/outlets/channel_form.html"
        return self.render(request, template, title, form=form, preview=preview, submit=submit)


def _typed(values: Any) -> Preview:
    return Preview.of(Channel(where=values.get("where", "").strip(), public=bool(values.get("public"))))
