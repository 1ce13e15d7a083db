"""The site: its pages, in the order of the sidebar."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from unfold.sites import UnfoldAdminSite

from dashboard.admin import overview
from dashboard.admin.sections.access import menu as access
from dashboard.admin.sections.listings import menu as listings
from dashboard.admin.sections.outlets import menu as outlets
from dashboard.admin.sections.sources import menu as sources
from dashboard.admin.sections.tasks import menu as tasks
from dashboard.admin.shared.performing import perform, way_back
from dashboard.admin.shared.repeats import AnyView, handled_once

SECTIONS = {
    "Sources": sources.PAGES,
    "Listings": listings.PAGES,
    "Outlets": outlets.PAGES,
    "Tasks": tasks.PAGES,
    "Access": access.PAGES,
}


class Site(UnfoldAdminSite):
    def __init__(self) -> None:
        super().__init__()
        for pages in SECTIONS.values():
            for model, page in pages.items():
                self.register(model, page)

    def extra_urls(self) -> list[URLPattern]:
        supplied = {"choose": self._choose, "site_context": self.each_context}
        return [
            path("do/<name>/", self._returning_after_login(self.admin_view(perform)), supplied, "perform")
        ]

    def admin_view(self, view: AnyView, cacheable: bool = False) -> Any:
        return super().admin_view(handled_once(view), cacheable)

    def index(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = self.each_context(request) | {"title": "Overview"}
        if request.user.has_perms(overview.PERMISSIONS):
            context |= {"live": True, **overview.overview(timezone.now())}
        return TemplateResponse(request, "dashboard/overview.html", context)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:index")

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        home = reverse("admin:index")
        first = {"title": "Overview", "icon": "monitoring", "link": home, "has_permission": True}
        sidebar: list[dict[str, Any]] = [{"items": [first | {"active": request.path == home}]}]
        for title, models in SECTIONS.items():
            entries = [self._entry(request, model) for model in models]
            # Access is seldom needed. With it folded away, the rest fits a laptop's screen.
            sidebar.append({"title": title, "items": entries, "collapsible": models is access.PAGES})
        return sidebar

    def extra_context(self, context: dict[str, Any], request: HttpRequest) -> dict[str, Any]:
        entries = (entry for section in context["sidebar_navigation"] for entry in section["items"])
        return context | {"section": next((entry for entry in entries if entry["active"]), None)}

    def _returning_after_login(self, view: AnyView) -> AnyView:
        """Django would come back from the login to a button's own address, which takes only a POST."""

        def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if self.has_permission(request):
                return view(request, **kwargs)
            messages.warning(request, "Your login had ended, so nothing was done.")
            return redirect_to_login(way_back(request))

        return checked

    def _entry(self, request: HttpRequest, model: type[Model]) -> dict[str, Any]:
        page = self.get_model_admin(model)
        link = page.url()
        shown = {"has_permission": page.has_view_permission(request), "active": request.path.startswith(link)}
        return {"title": page.title, "icon": page.icon, "link": link, **shown}

    def _choose(self, request: HttpRequest, model: type[Model]) -> QuerySet[Any]:
        chosen: QuerySet[Any] = self.get_model_admin(model).chosen(request)
        return chosen


site = Site()
