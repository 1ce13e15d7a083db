"""The base of a page whose records have a name as their key."""

from typing import Any

from django.contrib.admin.utils import quote
from django.http import HttpRequest, HttpResponse

from dashboard.admin.shared.pages import Page


class NamedPage(Page):
    """The name stands in the address as it is, where Django would read "jobs_26" as an escaped "jobs&"."""

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        # Django's own links escape the underscore. A name has no capitals, so the two spellings cannot clash.
        return super().change_view(request, quote(object_id.replace("_5F", "_")), *args, **kwargs)
