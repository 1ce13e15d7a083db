"""Lists that cost the same however large their table is: no counts, and filters with known options."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ORDER_VAR, PAGE_VAR
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from unfold.views import ChangeList

LAST_PAGE = 1_000
Options = Iterable[tuple[str, str]]


class UncountedList(ChangeList):
    """Reads one row more than it shows, to learn whether there is a next page."""

    def get_results(self, request: HttpRequest) -> None:
        if not 1 <= self.page_num <= LAST_PAGE:
            raise IncorrectLookupParameters
        start = (self.page_num - 1) * self.list_per_page
        rows = self.model_admin.rows(self, start, start + self.list_per_page + 1)
        self.result_list = rows[: self.list_per_page]
        self.result_count = self.full_result_count = len(self.result_list)
        self.first_row, self.last_row = start + 1, start + self.result_count
        self.previous_url = self.get_query_string({PAGE_VAR: self.page_num - 1}) if start else None
        has_more = len(rows) > self.list_per_page and self.page_num < LAST_PAGE
        self.next_url = self.get_query_string({PAGE_VAR: self.page_num + 1}) if has_more else None

    @property
    def is_narrowed(self) -> bool:
        return any(self.params.values()) or self.page_num > 1

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        if self.sortable_by:
            return list(super().get_ordering(request, queryset))
        self.params.pop(ORDER_VAR, None)
        return list(self.model_admin.ordering)  # Exactly, so that an index gives it.


class Filter(SimpleListFilter):
    """Matches the field named `parameter_name`. It is drawn as a select, tabs, a date, or a removable tag."""

    drawn_as = "select"
    everything = ""  # The label of its empty option.

    def options(self) -> Options:
        return ()

    def narrow(self, records: QuerySet[Any], value: str) -> QuerySet[Any]:
        return records.filter(**{str(self.parameter_name): value}) if value else records

    def has_output(self) -> bool:
        return True

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (value := self.value() or "").isprintable():
            raise IncorrectLookupParameters
        try:
            return self.narrow(queryset, value)
        except (KeyError, OverflowError, ValueError):
            raise IncorrectLookupParameters from None

    def shown_options(self) -> Iterator[tuple[str, str, bool]]:
        chosen = self.value() or ""
        options = {"": self.everything, **dict(self.options())}
        options.setdefault(chosen, chosen)
        return ((value, label, value == chosen) for value, label in options.items())


def same_labels(values: Iterable[str]) -> Options:
    return ((value, value) for value in values)


def day_range(field: str) -> tuple[type[Filter], type[Filter]]:
    """A pair of filters on a time, by local days, both included."""

    def bound(name: str, lookup: str, clock: time) -> type[Filter]:
        class Bound(Filter):
            parameter_name, title, drawn_as = name, name, "date"

            def narrow(self, records: QuerySet[Any], value: str) -> QuerySet[Any]:
                if not value:
                    return records
                moment = timezone.make_aware(datetime.combine(date.fromisoformat(value), clock))
                return records.filter(**{f"{field}__{lookup}": moment})

        return Bound

    return bound("from", "gte", time.min), bound("to", "lte", time.max)
