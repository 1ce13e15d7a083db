"""The import history."""

from typing import Any

from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest

from dashboard.admin.sections.sources.feed_actions import import_now
from dashboard.admin.sections.sources.outcomes import MEANINGS, outcomes
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.filters import Filter, Options, day_range, same_labels
from dashboard.admin.shared.pages import Page
from dashboard.admin.shared.reporting import Result
from importer.feeds.models import Feed, ImportLog, ImportStatus
from importer.feeds.models.imports import COUNTS


@action(
    ImportLog, "Rerun", "replay", "feeds.run_feed", offered_for=lambda log: log.status != ImportStatus.RUNNING
)
def rerun(logs: QuerySet[ImportLog]) -> Result:
    return import_now.run(Feed.objects.filter(name__in=logs.order_by().values("source")))


class SourceFilter(Filter):
    parameter_name, title, everything = "source", "feed", "All feeds"

    def options(self) -> Options:
        return same_labels(Feed.objects.values_list("name", flat=True))


class StatusFilter(Filter):
    parameter_name, title, drawn_as, everything = "status", "status", "tabs", "All"

    def options(self) -> Options:
        return ((status.value, status.label) for status in ImportStatus)


class ImportPage(Page):
    title, icon = "Import history", "history"
    when_empty = ("No imports yet", "Every attempt to import a feed is listed here, as it happens.")
    detail_template = "dashboard/sources/import.html"
    buttons = (rerun,)
    list_display = ("feed", "time", "total", "outcomes", "closed_", "took", "result")
    list_filter = (StatusFilter, SourceFilter, *day_range("timestamp"))
    ordering = ("-timestamp", "-id")

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportLog]:
        return ImportLog.objects.defer("failed_details")

    def feed(self, log: ImportLog) -> str:
        return log.source

    def time(self, log: ImportLog) -> str:
        return cells.when_exactly(log.timestamp)

    @display(description="Items")
    def total(self, log: ImportLog) -> str:
        return cells.number(log.total_fetched)

    @display(description="Of which")
    def outcomes(self, log: ImportLog) -> str:
        return outcomes(log)

    def closed_(self, log: ImportLog) -> str:
        return cells.number(log.closed)

    # Three single counts, for a subclass that wants them as columns.
    def new_(self, log: ImportLog) -> str:
        return cells.number(log.new, "good")

    def updated_(self, log: ImportLog) -> str:
        return cells.number(log.updated, "busy")

    def failed_(self, log: ImportLog) -> str:
        return cells.number(log.failed, "bad")

    @display(description="Duration")
    def took(self, log: ImportLog) -> str:
        return cells.span(log.duration / 1000)

    @display(description="Status")
    def result(self, log: ImportLog) -> str:
        return cells.with_note(
            cells.badge(log.status), "Not modified" if log.not_modified else log.error_message or log.warning
        )

    def detail_context(self, record: ImportLog) -> dict[str, Any]:
        return {
            "counts": [(name, getattr(record, name), MEANINGS.get(name, "")) for name in COUNTS],
            "seconds": record.duration / 1000,
            "feed": Feed.objects.filter(name=record.source).first(),
        }
