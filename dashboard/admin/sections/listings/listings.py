"""Listings: find one, read it, hide it or correct it."""

from typing import Any, cast

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from unfold import widgets

from dashboard.admin.sections.sources.imports import SourceFilter
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.editing import EditForm
from dashboard.admin.shared.filters import Filter, Options, same_labels
from dashboard.admin.shared.forms import code, line
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, tally
from importer.fields import JOB_TYPES
from importer.listings import corrections
from importer.listings.models import Listing, ListingQuerySet
from importer.publish.exports import CONTENT_TYPES, export
from importer.search.query import search


@action(
    Listing,
    "Hide",
    "visibility_off",
    "feeds.change_listing",
    offered_for=lambda listing: not listing.hidden,
    applies_to=Q(hidden=False),
)
def hide(listings: QuerySet[Listing]) -> Result:
    hidden = corrections.set_hidden(listings.values_list("pk", flat=True), True)
    return tally("Hid", hidden, "listing", "Nothing changed: they were hidden already.")


@action(
    Listing,
    "Unhide",
    "visibility",
    "feeds.change_listing",
    offered_for=lambda listing: listing.hidden,
    applies_to=Q(hidden=True),
)
def unhide(listings: QuerySet[Listing]) -> Result:
    shown = corrections.set_hidden(listings.values_list("pk", flat=True), False)
    return tally("Unhid", shown, "listing", "Nothing changed: none of them was hidden.")


@action(
    Listing,
    "Drop the corrections",
    "undo",
    "feeds.change_listing",
    offered_for=lambda listing: listing.feed_values,
)
def drop_corrections(listings: QuerySet[Listing]) -> Result:
    corrected = listings.exclude(feed_values={})
    for listing in corrected:
        corrections.revert(listing.pk, listing.feed_values)
    return tally("Dropped the corrections of", len(corrected), "listing", "There was no correction to drop.")


@action(
    Listing, "Export CSV", "download", "feeds.view_listing", offered_for=lambda listing: False, changes=False
)
def export_csv(listings: QuerySet[Listing]) -> Result:
    return _download(listings, "csv")


@action(
    Listing,
    "Export JSON Lines",
    "download",
    "feeds.view_listing",
    offered_for=lambda listing: False,
    changes=False,
)
def export_jsonl(listings: QuerySet[Listing]) -> Result:
    return _download(listings, "jsonl")


def _download(listings: QuerySet[Listing], format_name: str) -> Result:
    if not (visible := listings.filter(hidden=False)).exists():
        return Result(warning="There is nothing to export. Hidden listings are left out.")
    response = StreamingHttpResponse(export(visible, format_name), content_type=CONTENT_TYPES[format_name])
    response["Content-Disposition"] = f'attachment; filename="listings.{format_name}"'
    return Result(f"Exported listings.{format_name}.", response=response)


class StateFilter(Filter):
    parameter_name, title, drawn_as, everything = "state", "state", "tabs", "Active"
    CONDITIONS = {
        "": Q(is_active=True, hidden=False),
        "closed": Q(is_active=False, hidden=False),
        "hidden": Q(hidden=True),
    }

    def options(self) -> Options:
        return (("closed", "Closed"), ("hidden", "Hidden"))

    def narrow(self, records: QuerySet[Listing], value: str) -> QuerySet[Listing]:
        return records.filter(self.CONDITIONS[value])


class CarrierFilter(SourceFilter):
    def narrow(self, records: QuerySet[Listing], value: str) -> QuerySet[Listing]:
        return cast(ListingQuerySet, records).carried_by(value) if value else records


class TypeFilter(Filter):
    parameter_name, title, everything = "job_type", "type", "All types"

    def options(self) -> Options:
        return same_labels(JOB_TYPES)


class RemoteFilter(Filter):
    parameter_name, title, everything = "remote", "place", "Remote or not"

    def options(self) -> Options:
        return (("yes", "Remote"), ("no", "Not remote"))

    def narrow(self, records: QuerySet[Listing], value: str) -> QuerySet[Listing]:
        return records.filter({"": Q(), "yes": Q(remote=True), "no": ~Q(remote=True)}[value])


class CorrectionForm(EditForm):
    asks_on_conflict = False  # A correction is meant to override whatever the feed says.
    in_columns = True

    class Meta:
        model = Listing
        fields = (*(name for name in corrections.CORRECTABLE if name != "description"), "description")
        labels = {"job_type": "Type", "description": "Description (HTML)"}
        widgets = {name: line() for name in fields} | {
            "description": code(rows=12),
            "job_type": widgets.UnfoldAdminSelectWidget,
            "salary_period": widgets.UnfoldAdminSelectWidget,
            "remote": widgets.UnfoldAdminNullBooleanSelectWidget,
        }

    def corrections(self) -> dict[str, Any]:
        """Only what was edited. A browser sends an untouched text with other line ends."""

        def plain(value: object) -> object:
            return " ".join(value.split()) if isinstance(value, str) else value

        edited = {name: self.cleaned_data[name] for name in self.changed_data}
        return {name: value for name, value in edited.items() if plain(value) != plain(self.initial[name])}


def state_of(listing: Listing) -> str:
    return "hidden" if listing.hidden else "active" if listing.is_active else "closed"


class ListingPage(Page):
    title, icon = "Listings", "work"
    when_empty = ("No active listings", "They appear here as soon as a feed has been imported.")
    detail_template = "dashboard/listings/listing.html"
    is_live = False
    buttons = (hide, unhide, export_csv, export_jsonl)
    change_list_template = "dashboard/listings/listings.html"
    list_display = ("listing", "place", "type", "feeds", "listed")
    list_filter = (StateFilter, CarrierFilter, TypeFilter, RemoteFilter)
    ordering = ("-listed_at", "-id")
    search_fields = ("title",)
    search_help_text = 'python "data engineer" -senior'

    def get_queryset(self, request: HttpRequest) -> QuerySet[Listing]:
        return Listing.objects.defer("description")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Listing], search_term: str
    ) -> tuple[QuerySet[Listing], bool]:
        return search(queryset, search_term), False

    def rows(self, shown: PagedList, start: int, stop: int) -> list[Listing]:
        """The ids first, which an index gives without reading the table."""
        ids = list(shown.queryset.values_list("pk", flat=True)[start:stop])
        return list(shown.root_queryset.filter(pk__in=ids).order_by(*self.ordering))

    def listing(self, listing: Listing) -> str:
        return cells.with_note(Truncator(listing.title).chars(90), listing.company)

    def place(self, listing: Listing) -> str:
        place = Truncator(listing.location or "").chars(40)
        remote = "Remote" if listing.remote and "remote" not in place.lower() else ""
        return cells.with_note(place, remote) if place else remote or cells.NOTHING

    def type(self, listing: Listing) -> str:
        return cells.with_note(listing.job_type or cells.NOTHING, listing.salary)

    def feeds(self, listing: Listing) -> str:
        return cells.with_note(
            listing.source, ", ".join(name for name in listing.sources if name != listing.source)
        )

    def listed(self, listing: Listing) -> str:
        return cells.when(listing.listed_at)

    def detail_context(self, record: Listing) -> dict[str, Any]:
        return {
            "state": state_of(record),
            "copies": record.copies.select_related("feed").order_by("pk"),
            "feed_values": {name.replace("_", " "): value for name, value in record.feed_values.items()},
        }

    def further_views(self) -> dict[str, View]:
        return {"<slug:pk>/correct/": self.correct}

    def correct(self, request: HttpRequest, pk: str) -> HttpResponse:
        self.require(request, "change")
        if not (listing := Listing.objects.filter(pk=pk).first()):
            return self.gone(request)
        title, form = f"Correct {listing}", CorrectionForm(request.POST or None, instance=listing)
        if form.is_valid():
            try:
                return self._save(request, listing, form.corrections())
            except forms.ValidationError as error:
                form.add_error(None, error)
        intro = "What you change here stays, whatever later imports say. The other fields follow the feed."
        return self.render_form(request, title, form, intro)

    def _save(self, request: HttpRequest, listing: Listing, values: dict[str, Any]) -> HttpResponse:
        if values:
            corrections.correct(listing.pk, values)
            done = f"Corrected the {', '.join(values).replace('_', ' ')}."
            self.report(request, listing.pk, str(listing), done)
        return redirect(self.url("change", listing.pk))
