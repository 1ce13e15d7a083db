"""The controls above a list. Their options are known in advance, so drawing one reads no large table."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

Options = Iterable[tuple[str, str]]


class Filter(SimpleListFilter):
    """Keeps the records whose field `parameter_name` has the chosen value, unless `narrow` says otherwise."""

    # "select", "tabs", "date" or "tag". A tag is set by a link, and goes when any other filter changes.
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
