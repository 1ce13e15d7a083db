"""The base of every page. To add one:

1. Subclass Page in a module under `sections`, and list it with its model in that section's `menu`.
2. Declare its buttons with `actions.action`. Confirming, reporting and logging come with that.
3. Give each form a method in `further_views`. It checks its permission with `require`, draws itself with
   `render_form`, and ends with `report`. A form that edits a record extends `editing.EditForm`.
4. Give the groups its permissions in `dashboard.roles`.
5. Add a record to the section's module in tests/dashboard/admin/records. The tests then find the page by its
   links, press its buttons and send its forms as each role.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import messages
from django.contrib.admin import ShowFacets, display
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import unquote
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from unfold.admin import ModelAdmin

from dashboard.admin.shared.actions import Action, action_button
from dashboard.admin.shared.cells import NOTHING
from dashboard.admin.shared.lists import PagedList, bounded_total
from dashboard.admin.shared.reporting import Result, report
from dashboard.attention import worker_concerns

View = Callable[..., HttpResponse]
Menu = dict[type[Model], Any]


def is_superuser(request: HttpRequest) -> bool:
    return getattr(request.user, "is_superuser", False)


class Page(ModelAdmin):
    """A list with buttons. Its records are read-only, and a record's page is `detail_template`."""

    title: ClassVar[str]
    icon: ClassVar[str]
    # The heading and the advice of a list that has no records at all.
    when_empty: ClassVar[tuple[str, str]]
    buttons: ClassVar[tuple[Action, ...]] = ()
    detail_template: ClassVar[str] = ""
    add_label: ClassVar[str] = ""
    # Whether the parts marked data-live in its templates refresh themselves.
    is_live = True
    # Whether it shows work that stands still without a worker, and so must say when there is none.
    needs_workers = False

    actions = None
    change_list_template = "dashboard/list.html"
    empty_value_display = NOTHING
    list_per_page = 50
    show_facets = ShowFacets.NEVER
    sortable_by: tuple[str, ...] = ()

    def further_views(self) -> dict[str, View]:
        """More views, by their routes. A route is named after its method, which checks its own permission."""
        return {}

    def rows(self, shown: PagedList, start: int, stop: int) -> list[Any]:
        return list(shown.queryset[start:stop])

    def total_in_words(self, shown: PagedList) -> str:
        return bounded_total(shown.queryset, may_estimate=not any(shown.params.values()))

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def detail_context(self, record: Any) -> dict[str, Any]:
        return {}

    def url(self, view: str = "changelist", *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{view}", args=args)

    def render(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        context = self.admin_site.each_context(request) | self._frame(title) | context
        return TemplateResponse(request, template, context)

    def render_form(
        self, request: HttpRequest, title: str, form: BaseForm, intro: str, submit: str = "Save"
    ) -> HttpResponse:
        return self.render(request, "dashboard/form.html", title, form=form, intro=intro, submit=submit)

    def report(self, request: HttpRequest, pk: object, subject: str, done: str) -> None:
        """Log what a form has done, and tell the user."""
        report(request, self.model, pk, subject, Result(done))

    def require(self, request: HttpRequest, verb: str) -> None:
        if not request.user.has_perm(f"{self.opts.app_label}.{verb}_{self.opts.model_name}"):
            raise PermissionDenied

    def gone(self, request: HttpRequest) -> HttpResponse:
        """The answer when a record does not exist: back to the list, with a message."""
        if not messages.get_messages(request):  # An action that has just removed it says so itself.
            messages.warning(request, f"That {self.opts.verbose_name} does not exist, or no longer does.")
        return redirect(self.url())

    def chosen(self, request: HttpRequest) -> QuerySet[Any]:
        """The ticked records, or all that match the search and the filters in the address."""
        try:
            if request.POST.get("every"):
                matching: QuerySet[Any] = self.get_changelist_instance(request).queryset
                return matching
            ticked: QuerySet[Any] = self.get_queryset(request).filter(pk__in=request.POST.getlist("chosen"))
        except (IncorrectLookupParameters, ValidationError, ValueError):
            raise BadRequest("The records cannot be told from this request.") from None
        return ticked

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        further = [
            path(route, self.admin_site.admin_view(view), name=f"{prefix}_{view.__name__}")
            for route, view in self.further_views().items()
        ]
        return [*further, *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        context = self._frame(self.title) | {"bulk": self._permitted(request), "live": self.is_live}
        response: HttpResponse = super().changelist_view(request, context | self.list_context(request))
        return response

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied
        if not (record := self.get_object(request, unquote(object_id))):
            return self.gone(request)
        if not self.detail_template:
            return redirect(self.url())
        context = {"record": record, "live": self.is_live, **self.detail_context(record)}
        return self.render(request, self.detail_template, str(record), **context)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        """The page's columns, between a tick box and the buttons that this user may press."""
        if not (permitted := self._permitted(request)):
            return list(self.list_display)

        @display(
            description=format_html(
                '<input type="checkbox" class="jm-tick-all" aria-label="{}">', "Select all"
            )
        )
        def tick(record: Any) -> str:
            return format_html(
                '<input type="checkbox" name="chosen" value="{}" form="bulk" aria-label="Select">', record.pk
            )

        @display(description="")
        def buttons(record: Any) -> str:
            offered = (
                (action_button(each, record.pk, "small" if each is self.buttons[0] else "icon"),)
                for each in permitted
                if each.offered_for(record)
            )
            return format_html('<span class="jm-buttons">{}</span>', format_html_join("", "{}", offered))

        return [tick, *self.list_display, buttons]

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> list[str] | None:
        return [self.list_display[0]] if self.detail_template else None

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[PagedList]:
        return PagedList

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allow only the page's own filters. Any other could be slow, or could reveal a feed's key by trial."""
        return lookup in {each.parameter_name for each in self.list_filter}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def _frame(self, title: str) -> dict[str, Any]:
        """What base_site.html needs. It calls the function only on a live page."""
        return {
            "title": title,
            "page": self,
            "worker_concerns": worker_concerns if self.needs_workers else (),
        }

    def _permitted(self, request: HttpRequest) -> list[Action]:
        return [each for each in self.buttons if request.user.has_perm(each.permission)]
