"""Released filters, kept for programs that build lists with them. The listings page uses `selecting`."""

from typing import cast

from django.db.models import Q, QuerySet

from dashboard.admin.sections.sources.imports import SourceFilter
from dashboard.admin.shared.filters import Filter, Options, same_labels
from importer.fields import JOB_TYPES
from importer.listings.models import Listing, ListingQuerySet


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
