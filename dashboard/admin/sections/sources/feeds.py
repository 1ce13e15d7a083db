"""Feeds: their health, their buttons, and the ways to add one."""

from typing import Any

from django.contrib.admin import display
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import JSONObject
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from dashboard.admin.sections.sources.feed_actions import import_now, pause_feeds, remove_feeds, resume_feeds
from dashboard.admin.sections.sources.figures import active_listings, kept_from_readers, state_of
from dashboard.admin.sections.sources.form_view import form_view
from dashboard.admin.sections.sources.pasting import paste_view
from dashboard.admin.shared import cells
from dashboard.admin.shared.filters import Filter, Options
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View
from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog, ImportStatus
from importer.feeds.warnings import feed_warnings
from importer.search.results.coverage import coverage
from scheduler.periodic.slots import interval_in_words

RECENT_IMPORTS = 10


class HealthFilter(Filter):
    parameter_name, title, drawn_as, everything = "health", "health", "tabs", "All"
    CONDITIONS = {
        "": Q(),
        "active": Q(paused=False),
        "troubled": Q(paused=False) & ~Q(problem="", failures=0),
        "paused": Q(paused=True),
    }

    def options(self) -> Options:
        tabs = {"active": "Active", "troubled": "In trouble", "paused": "Paused"}
        return (tabs | {"not_started": "Not started"} if self.value() == "not_started" else tabs).items()

    def narrow(self, records: QuerySet[Feed], value: str) -> QuerySet[Feed]:
        if value == "not_started":  # The overview links to these, and offers to start them.
            return records.filter(pk__in=operations.not_started())
        return records.filter(self.CONDITIONS[value])


class FeedPage(Page):
    title, icon, add_label = "Feeds", "rss_feed", "Add a feed"
    when_empty = (
        "No feeds yet",
        "Add the address of a feed or of a company's board, and see its listings before you save.",
    )
    change_list_template = "dashboard/sources/feeds.html"
    detail_template = "dashboard/sources/feed.html"
    buttons = (import_now, pause_feeds, resume_feeds, remove_feeds)
    needs_workers = True
    list_display = ("feed", "health", "recent_imports", "listings", "last_import", "next_import")
    list_filter = (HealthFilter,)
    ordering = ("name",)
    search_fields = ("name",)
    search_help_text = "Search by name"
    sortable_by = ("feed", "listings", "last_import", "next_import")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feed]:
        newest = ImportLog.objects.filter(source=OuterRef("name")).order_by("-timestamp", "-id")
        facts = JSONObject(id="id", status="status", new="new", updated="updated", failed="failed")
        return Feed.objects.annotate(recent=ArraySubquery(newest.values(facts=facts)[:RECENT_IMPORTS]))

    def rows(self, shown: PagedList, start: int, stop: int) -> list[Any]:
        feeds, unseen = super().rows(shown, start, stop), kept_from_readers()
        for feed in feeds:
            feed.active_listings = active_listings(feed, unseen)
        return feeds

    @display(ordering="name")
    def feed(self, feed: Feed) -> str:
        return cells.with_note(feed.name, feed.safe_url)

    def health(self, feed: Any) -> str:
        importing = feed.recent and feed.recent[0]["status"] == ImportStatus.RUNNING
        return cells.with_note(cells.badge("importing" if importing else state_of(feed)), feed.last_error)

    def recent_imports(self, feed: Any) -> str:
        def mark(log: dict[str, Any]) -> tuple[str, str, str]:
            words = "{status}: {new:,} new, {updated:,} updated, {failed:,} failed".format(**log).capitalize()
            return (
                cells.tone(log["status"]),
                self.admin_site.get_model_admin(ImportLog).url("change", log["id"]),
                words,
            )

        marks = format_html_join(
            "", '<a class="jm-{}" href="{}" title="{}"></a>', map(mark, feed.recent[::-1])
        )
        return format_html('<span class="jm-marks">{}</span>', marks) if marks else cells.NOTHING

    @display(ordering="open_listings")
    def listings(self, feed: Any) -> str:
        count = cells.number(feed.active_listings)
        return cells.link(count, "feeds_listing_changelist", source=feed.name, distinct="false")

    @display(ordering="last_import_at")
    def last_import(self, feed: Feed) -> str:
        return cells.when(feed.last_import_at)

    @display(ordering="next_import_at")
    def next_import(self, feed: Feed) -> str:
        if feed.paused:
            return cells.NOTHING
        return cells.when(feed.next_import_at) if feed.next_import_at > timezone.now() else "due"

    def detail_context(self, record: Feed) -> dict[str, Any]:
        logs = (
            ImportLog.objects.filter(source=record.name).defer("failed_details").order_by("-timestamp", "-id")
        )
        unseen = kept_from_readers()
        return {
            "active_listings": active_listings(record, unseen),
            "unseen_listings": unseen[record.name],
            "coverage": coverage(record.name),
            "warning": next((each for each in feed_warnings(timezone.now()) if each.feed == record), None),
            "state": state_of(record),
            "interval": interval_in_words(record.interval),
            "next_import": self.next_import(record),
            "logs": logs[:RECENT_IMPORTS],
        }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("feeds.add_feed")

    def further_views(self) -> dict[str, View]:
        return {"<int:pk>/edit/": self.edit, "paste/": self.paste}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        return form_view(self, request, Feed(), self.add_label)

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(request, "change")
        feed = Feed.objects.filter(pk=pk).first()
        return form_view(self, request, feed, f"Edit {feed.name}") if feed else self.gone(request)

    def paste(self, request: HttpRequest) -> HttpResponse:
        self.require(request, "add")
        return paste_view(self, request)
