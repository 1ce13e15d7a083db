"""The site: its pages, in the order of the sidebar."""

from typing import Any

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from unfold.sites import UnfoldAdminSite

from dashboard.admin import (
    actions,
    deliveries,
    feeds,
    imports,
    listings,
    overview,
    people,
    schedules,
    tasks,
    tokens,
    workers,
)
from dashboard.api.models import Token
from importer.delivery.models import Delivery
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from scheduler.models import PausedQueue, Schedule, Task, Worker

SECTIONS: dict[str, dict[type[Model], Any]] = {
    "Import": {Feed: feeds.FeedPage, ImportLog: imports.ImportPage, Listing: listings.ListingPage},
    "Send": {Delivery: deliveries.DeliveryPage},
    "Run": {
        Task: tasks.TaskPage,
        PausedQueue: workers.QueuePage,
        Worker: workers.WorkerPage,
        Schedule: schedules.SchedulePage,
    },
    "Access": {
        Token: tokens.TokenPage,
        User: people.UserPage,
        Group: people.GroupPage,
        AccessAttempt: people.LockOutPage,
        LogEntry: people.ActivityPage,
    },
}


class Site(UnfoldAdminSite):
    def __init__(self) -> None:
        super().__init__()
        for pages in SECTIONS.values():
            for model, page in pages.items():
                self.register(model, page)

    def extra_urls(self) -> list[URLPattern]:
        return [path("do/<name>/", self.admin_view(actions.perform), {"choose": self._choose}, "perform")]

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
            sidebar.append({"title": title, "items": [self._entry(request, model) for model in models]})
        return sidebar

    def extra_context(self, context: dict[str, Any], request: HttpRequest) -> dict[str, Any]:
        entries = (entry for section in context["sidebar_navigation"] for entry in section["items"])
        return context | {"section": next((entry for entry in entries if entry["active"]), None)}

    def _entry(self, request: HttpRequest, model: type[Model]) -> dict[str, Any]:
        page = self.get_model_admin(model)
        link = page.url()
        shown = {"has_permission": page.has_view_permission(request), "active": request.path.startswith(link)}
        return {"title": page.title, "icon": page.icon, "link": link, **shown}

    def _choose(self, request: HttpRequest, model: type[Model]) -> QuerySet[Any]:
        chosen: QuerySet[Any] = self.get_model_admin(model).chosen(request)
        return chosen


site = Site()
