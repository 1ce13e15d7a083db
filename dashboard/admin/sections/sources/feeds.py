"""Feeds: their health, their buttons, and the form with its preview."""

from dataclasses import replace
from typing import Any

from django.contrib.admin import display
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import JSONObject
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from dashboard.admin.sections.sources.feed_form import FeedForm
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, tally
from importer.errors import FeedError
from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog, ImportStatus
from importer.feeds.preview import preview
from importer.http.limits import Limits
from scheduler.periodic.slots import interval_in_words

RECENT_IMPORTS = 10
PREVIEWED_ITEMS = 10
PREVIEW_SECONDS = 60


@action(Feed, "Import now", "sync", "feeds.run_feed")
def import_now(feeds: QuerySet[Feed]) -> Result:
    started = [operations.import_now(feed) for feed in feeds]
    return tally("Started", len(started), "import", "That feed has been removed.")


@action(
    Feed,
    "Pause",
    "pause",
    "feeds.run_feed",
    offered_for=lambda feed: not feed.paused,
    applies_to=Q(paused=False),
)
def pause_feeds(feeds: QuerySet[Feed]) -> Result:
    return tally("Paused", operations.pause(feeds), "feed", "Nothing changed: they were paused already.")


@action(
    Feed,
    "Resume",
    "play_arrow",
    "feeds.run_feed",
    offered_for=lambda feed: feed.paused and not feed.is_sample,
    applies_to=Q(paused=True, is_sample=False),
)
def resume_feeds(feeds: QuerySet[Feed]) -> Result:
    resumed = operations.resume(feeds.filter(is_sample=False))
    return tally("Resumed", resumed, "feed", "Nothing changed: none of them was paused.")


@action(
    Feed,
    "Remove",
    "delete",
    "feeds.delete_feed",
    question="Remove {}? The listings that no other feed supplies are removed too, with their corrections.",
)
def remove_feeds(feeds: QuerySet[Feed]) -> Result:
    for feed in feeds:
        operations.remove(feed, in_background=True)
    return tally("A worker is removing", len(feeds), "feed", "That feed has been removed.")


def state_of(feed: Feed) -> str:
    if feed.paused:
        return "paused"
    return feed.problem or ("retrying" if feed.failures else "healthy" if feed.last_success_at else "new")


class HealthFilter(Filter):
    parameter_name, title, drawn_as, everything = "health", "health", "tabs", "All"
    CONDITIONS = {
        "": Q(),
        "active": Q(paused=False),
        "troubled": Q(paused=False) & ~Q(problem="", failures=0),
        "paused": Q(paused=True),
    }

    def options(self) -> Options:
        return (("active", "Active"), ("troubled", "In trouble"), ("paused", "Paused"))

    def narrow(self, records: QuerySet[Feed], value: str) -> QuerySet[Feed]:
        return records.filter(self.CONDITIONS[value])


class FeedPage(Page):
    title, icon, add_label = "Feeds", "rss_feed", "Add a feed"
    when_empty = (
        "No feeds yet",
        "Add the address of a feed or of a company's board, and see its listings before you save.",
    )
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
    def listings(self, feed: Feed) -> str:
        return cells.link(cells.number(feed.open_listings), "feeds_listing_changelist", source=feed.name)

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
        return {
            "state": state_of(record),
            "interval": interval_in_words(record.interval),
            "next_import": self.next_import(record),
            "logs": logs[:RECENT_IMPORTS],
        }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("feeds.add_feed")

    def further_views(self) -> dict[str, View]:
        return {"<int:pk>/edit/": self.edit}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "add")
        return self._form(request, Feed(), self.add_label)

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.require(request, "change")
        feed = Feed.objects.filter(pk=pk).first()
        return self._form(request, feed, f"Edit {feed.name}") if feed else self.gone(request)

    def _form(self, request: HttpRequest, feed: Feed, title: str) -> HttpResponse:
        form, found = FeedForm(request.POST or None, feed, request.session), {}
        if form.is_valid():
            if "save" in request.POST:
                form.forget_keys()
                return self._save(request, feed)
            found = _previewed(feed)
        return self.render(request, "dashboard/sources/feed_form.html", title, form=form, **found)

    def _save(self, request: HttpRequest, feed: Feed) -> HttpResponse:
        if feed.pk:
            operations.save_changes(feed)
            done = f"Changed {feed.name}. Its next import uses the new settings."
        else:
            operations.add(feed)
            done = f"Added {feed.name}." + ("" if feed.paused else " Its first import is on its way.")
        self.report(request, feed.pk, feed.name, done)
        return redirect(self.url("change", feed.pk))


def _previewed(feed: Feed) -> dict[str, Any]:
    """Someone is waiting for this, so it reads one page, and gives up sooner than an import would."""
    limits = Limits.from_settings()
    limits = replace(limits, max_pages=1, download_seconds=min(limits.download_seconds, PREVIEW_SECONDS))
    try:
        return {"preview": preview(feed.as_source(), limits, PREVIEWED_ITEMS)}
    except FeedError as error:
        return {"failure": str(error)}
