"""Turns the address of the listings page into a Selection, which the list, its counts and its actions all use."""

from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ERROR_FLAG, PAGE_VAR
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict

from dashboard.admin.sections.listings.controls import CONTROLS, FACETED, TABS, DrawnControl
from dashboard.admin.shared.lists import PagedList
from importer.listings.models import Listing
from importer.search.results.time_limit import time_limit
from importer.search.selection import Audience, Selection, SelectionError

Values = dict[str, list[str]]

# The page takes the API's parameters. These names are those of Django's admin, and of older links.
OTHER_NAMES = {"q": "search", "state": "status", "job_type": "jobType"}
UNSEEN = ("hidden", "withheld")


def values_of(query: QueryDict) -> Values:
    values: Values = {}
    for name, given in query.lists():
        if name not in (PAGE_VAR, ERROR_FLAG) and any(given):
            values.setdefault(OTHER_NAMES.get(name, name), []).extend(filter(None, given))
    return values


def selection_of(values: Values) -> Selection:
    """Each job once, unless duplicates are asked for. What is kept from readers is always listed whole."""
    is_unseen = any(status in UNSEEN for status in values.get("status", ()))
    distinct = ["false"] if is_unseen else values.get("distinct", ["true"])
    return Selection.from_query(values | {"distinct": distinct}, Audience.OPERATOR)


class SelectedList(PagedList):
    """After a mistake in a typed filter, the list is empty and `error` says why."""

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Listing]:
        self.filter_specs: list[Any] = []
        self.values = values_of(request.GET)
        self.error: SelectionError | None = None
        self.warnings: list[str] = []
        self.counts: dict[str, list[tuple[str, int]]] = {}
        self.counts_are_exact = True
        self.matches = "0"
        return Listing.objects.none()  # `read_rows` asks the selection, which is quicker than any query set.

    def read_rows(self, start: int, stop: int) -> list[Listing]:
        try:
            selection = selection_of(self.values)
            with time_limit():
                ids, total = selection.page(start, stop - start)
                self._count(selection)
        except SelectionError as error:
            if error.parameter in ("status", "remote"):  # No control can give these a wrong value.
                raise IncorrectLookupParameters from None
            self.error = error
            return []
        self.warnings, self.matches = selection.warnings, str(total)
        listings = self.root_queryset.in_bulk(ids)
        return [listings[pk] for pk in ids if pk in listings]

    def _count(self, selection: Selection) -> None:
        """A facet that is in use is counted without its own choice, to show what each other value would add."""
        self.counts, self.counts_are_exact = selection.facets()
        for name in FACETED & self.values.keys():
            facets = selection_of({other: v for other, v in self.values.items() if other != name}).facets()
            self.counts[name] = facets.counts[name]
            self.counts_are_exact &= facets.is_exact

    @property
    def status(self) -> str:
        return " or ".join(self.values.get("status", ["active"]))

    @property
    def is_unseen(self) -> bool:
        return any(status in UNSEEN for status in self.values.get("status", ()))

    def tabs(self) -> list[tuple[str, str, bool]]:
        """The label and the address of each, and whether it is the chosen one."""
        labels = {**TABS, self.status: TABS.get(self.status, self.status.capitalize())}
        return [
            (
                label,
                self.get_query_string({"status": status.split(" or "), "state": None}),
                status == self.status,
            )
            for status, label in labels.items()
        ]

    def controls(self) -> list[DrawnControl]:
        shown = (each for each in CONTROLS if not (each.name == "distinct" and self.is_unseen))
        return [
            DrawnControl(
                each, self.values.get(each.name, []), self.counts.get(each.name, []), self.counts_are_exact
            )
            for each in shown
        ]

    def mistake(self) -> tuple[str, str] | None:
        """A wrong `where` text, cut at the place of its mistake."""
        if self.error and self.error.position is not None and len(texts := self.values.get("where", [])) == 1:
            text = texts[0].strip()
            return text[: self.error.position], text[self.error.position :]
        return None
