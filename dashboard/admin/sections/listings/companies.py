"""Companies: their spellings and listings, and blocking and merging them."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from dashboard.admin.sections.listings.company_actions import (
    BLOCKING,
    CHANGE,
    block_company,
    caught_up,
    set_blocked,
    unblock_company,
)
from dashboard.admin.shared import cells
from dashboard.admin.shared.actions import action_button
from dashboard.admin.shared.filters import Filter, Options
from dashboard.admin.shared.forms import line
from dashboard.admin.shared.lists import PagedList
from dashboard.admin.shared.pages import Page, View
from dashboard.admin.shared.reporting import Result, or_warning
from importer.enrich.companies import directory, operations
from importer.enrich.companies.directory import Profile
from importer.enrich.models import Company

LISTINGS_SHOWN = 50


class NameForm(forms.Form):
    name = forms.CharField(
        label="Company", max_length=500, widget=line("Acme"), help_text="Any of its spellings."
    )


class BlockedFilter(Filter):
    parameter_name, title, drawn_as, everything = "state", "state", "tabs", "All"

    def options(self) -> Options:
        return (("blocked", "Blocked"),)

    def narrow(self, records: QuerySet[Company], value: str) -> QuerySet[Company]:
        return records  # The directory does it.


class CompanyPage(Page):
    """Most companies have no row, so the page's records are made from the listings."""

    title, icon, add_label = "Companies", "apartment", "Block by name"
    when_empty = ("No companies yet", "They appear here with the listings that name them.")
    is_live = False
    detail_template = "dashboard/listings/company.html"
    list_display = ("company", "open_listings", "feeds", "state")
    list_filter = (BlockedFilter,)
    search_fields, search_help_text = ("name",), "A part of a name"
    ordering = ("key",)

    def rows(self, shown: PagedList, start: int, stop: int) -> list[Company]:
        blocked = shown.params.get("state") == "blocked"
        keys = directory.largest(shown.query, blocked=blocked, offset=start, limit=stop - start)
        return list(map(_record, directory.profiles(keys)))

    def total_in_words(self, shown: PagedList) -> str:
        return f"over {shown.last_row:,}"

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Company | None:
        profile = directory.with_key(object_id) if object_id.isprintable() else None
        return _record(profile) if profile and profile.name else None

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @display(description="")
        def buttons(company: Company) -> str:
            return action_button(
                unblock_company if company.blocked_at else block_company, company.name, "small"
            )

        return [*self.list_display, *([buttons] if request.user.has_perm(CHANGE) else [])]

    def company(self, company: Any) -> str:
        others = "; ".join(sorted(set(company.profile.spellings) - {company.name}))
        return cells.with_note(Truncator(company.name).chars(50), others)

    def open_listings(self, company: Any) -> str:
        return cells.number(company.profile.open_listings)

    def feeds(self, company: Any) -> str:
        return Truncator(", ".join(sorted(company.profile.feeds))).chars(40) or cells.NOTHING

    def state(self, company: Company) -> str:
        return cells.badge("blocked") if company.blocked_at else cells.NOTHING

    def detail_context(self, record: Any) -> dict[str, Any]:
        profile = record.profile
        newest = profile.listings().filter(is_active=True).as_examples()
        return {
            "profile": profile,
            "spellings": profile.spellings.most_common(),
            "feeds": profile.feeds.most_common(),
            "examples": list(newest[:LISTINGS_SHOWN]),
            "where": directory.where_of(profile),
        }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CHANGE)

    def further_views(self) -> dict[str, View]:
        return {"<str:key>/merge/": self.merge}

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.require(request, "change")
        intro = f"{BLOCKING} It need not have a listing yet."
        return self._ask_name(
            request, "Block a company", intro, "Block", lambda name: set_blocked(name, True, request)
        )

    def merge(self, request: HttpRequest, key: str) -> HttpResponse:
        self.require(request, "change")
        if not (kept := self.get_object(request, key)):
            return self.gone(request)

        def take_in(name: str) -> Result:
            state = " It is blocked." if operations.merge(kept.name, [name]).blocked_at else ""
            return Result(f"Merged {name} into {kept}.{state}")

        intro = f"It becomes a part of {kept}: their listings can be duplicates, and a block of either holds for both."
        return self._ask_name(request, f"Merge into {kept}", intro, "Merge", take_in)

    def _ask_name(
        self, request: HttpRequest, title: str, intro: str, submit: str, change: Callable[[str], Result]
    ) -> HttpResponse:
        if (form := NameForm(request.POST or None)).is_valid():
            result = or_warning(lambda: caught_up(change(form.cleaned_data["name"])))
            if result.done:
                company = directory.named(form.cleaned_data["name"])
                self.report(request, company.key, company.name, result.done)
                return redirect(self.url("change", company.key))
            form.add_error("name", result.warning)
        return self.render_form(request, title, form, intro, submit)


def _record(profile: Profile) -> Company:
    company = Company(key=profile.key, name=profile.name, blocked_at=profile.blocked_at)
    vars(company)["profile"] = profile
    return company
