"""Listings: find one, read it, hide it or correct it."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import display
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from dashboard.admin.sections.listings import wording
from dashboard.admin.sections.listings.actions import export_csv, export_jsonl, hide, unhide
from dashboard.admin.sections.listings.correction_form import CorrectionForm
from dashboard.admin.sections.listings.groups import JoinForm, join_listings
from dashboard.admin.sections.listings.selecting import SelectedList, selection_of, values_of
from dashboard.admin.sections.listings.why import with_links
from dashboard.admin.shared import cells
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View
from importer.enrich.groups import decisions
from importer.enrich.why.stored import reasons_for
from importer.fields import FIELDS, FIELDS_BY_NAME
from importer.listings import corrections
from importer.listings.models import Listing
from importer.search.selection import SelectionError
from importer.search.where.fields import comparers

_TOLD_AT_THE_TOP = ("blocked", "dropped", "closed")


def state_of(listing: Listing) -> str:
    if not listing.is_visible:
        return "hidden" if listing.hidden else "withheld"
    return "active" if listing.is_active else "closed"


class ListingPage(Page):
    title, icon = "Listings", "work"
    when_empty = ("No active listings", "They appear here as soon as a feed has been imported.")
    change_list_template = "dashboard/listings/listings.html"
    detail_template = "dashboard/listings/listing.html"
    is_live = False
    buttons = (hide, unhide, join_listings, export_csv, export_jsonl)
    list_display = ("listing", "place", "type", "feeds", "listed")
    ordering = ("-listed_at", "-id")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Listing]:
        return Listing.objects.defer("description")

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[PagedList]:
        return SelectedList

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"where_fields": [name for name in comparers() if "." not in name]}

    def total_in_words(self, shown: PagedList) -> str:
        return str(shown.matches)

    def chosen(self, request: HttpRequest) -> QuerySet[Listing]:
        """In the order of the list, which an export keeps."""
        try:
            if moment := request.GET.get("hidden_at"):  # The Undo button of one Hide.
                return Listing.objects.filter(hidden=True, hidden_at=datetime.fromisoformat(moment))
            matching = selection_of(values_of(request.GET)).listings()
        except SelectionError as error:
            messages.warning(request, str(error))
            return Listing.objects.none()
        except ValueError:
            raise BadRequest("The records cannot be told from this request.") from None
        if request.POST.get("every"):
            return matching
        return super().chosen(request).order_by(*matching.query.order_by)

    def listing(self, listing: Listing) -> str:
        return cells.with_note(Truncator(listing.title).chars(90), listing.company)

    def place(self, listing: Listing) -> str:
        place, workplace = Truncator(listing.location or "").chars(40), wording.workplace(listing)
        if not place:
            return workplace or cells.NOTHING
        return cells.with_note(place, "" if workplace.lower() in place.lower() else workplace)

    @display(description="Type and pay")
    def type(self, listing: Listing) -> str:
        kind = ", ".join(filter(None, (listing.job_type, listing.seniority)))
        words, pay = kind[:1].upper() + kind[1:], wording.pay(listing)
        return cells.with_note(words, pay) if words else pay or cells.NOTHING

    def feeds(self, listing: Listing) -> str:
        others = {*listing.sources, *(each["source"] for each in listing.also_at)} - {listing.source}
        also = f"Also at {', '.join(sorted(others))}" if others else ""
        return cells.with_note(listing.source, "A duplicate" if listing.duplicate_of else also)

    def listed(self, listing: Listing) -> str:
        return cells.when(listing.listed_at)

    def detail_context(self, record: Listing) -> dict[str, Any]:
        from_feed = {
            field: record.feed_values[field.name] for field in FIELDS if field.name in record.feed_values
        }
        return {
            "state": state_of(record),
            "reasons": with_links(each for each in reasons_for(record) if each.outcome in _TOLD_AT_THE_TOP),
            "group": decisions.group_of(record),
            "apart": decisions.split_from(record),
            "is_decided": decisions.is_decided(record),
            "copies": record.copies.select_related("feed")
            .only("is_open", "listing", "feed__name")
            .order_by("pk"),
            "corrected": [
                (field.name, wording.label_of(field), wording.in_words(field, field.from_json(value)))
                for field, value in from_feed.items()
            ],
        }

    def further_views(self) -> dict[str, View]:
        return {"<slug:pk>/correct/": self.correct, "<slug:pk>/join/": self.join}

    def join(self, request: HttpRequest, pk: str) -> HttpResponse:
        self.require(request, "change")
        if not (listing := Listing.objects.filter(pk=pk).first()):
            return self.gone(request)
        if (form := JoinForm(request.POST or None)).is_valid():
            other = form.cleaned_data["other"]
            try:
                decisions.join({listing.pk, other.pk}, by=request.user.get_username())
            except forms.ValidationError as error:
                form.add_error("other", error)
            else:
                self.report(request, listing.pk, str(listing), f"Joined it with {other} from {other.source}.")
                return redirect(self.url("change", listing.pk))
        intro = "Name another feed's listing of the same opening. They stay one group, whatever later imports say."
        return self.render_form(request, f"Join {listing}", form, intro, "Join")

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
            labels = ", ".join(wording.label_of(FIELDS_BY_NAME[name]).lower() for name in values)
            self.report(request, listing.pk, str(listing), f"Corrected: {labels}.")
        else:
            messages.warning(request, "Nothing changed: no field was edited.")
        return redirect(self.url("change", listing.pk))
