"""A selection: the one object that API parameters, `where`, rules, channels and the dashboard's filters make.

    selection = Selection.of(where="title:python AND age:<30d", country=["CA", "US"], distinct=True)
    selection.page(0, 20), selection.facets(), selection.among(ids)

It is fixed at the moment when it is made, so make a new one for each request or batch.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.datastructures import MultiValueDict
from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from importer.listings.models import Listing
from importer.search.conditions import parameters, pay, places
from importer.search.conditions.logic import NOTHING, Check, Condition, Not, all_of, either
from importer.search.conditions.visibility import Audience, having_status
from importer.search.conditions.words import ReadsWords, Searched
from importer.search.errors import SelectionError
from importer.search.filters import Filters
from importer.search.query import first_matches_of
from importer.search.results import ordering, pages
from importer.search.results.facets import Facets, facets_of
from importer.search.results.matches import Matches, Total
from importer.search.results.pages import Page
from importer.search.syntax import Query
from importer.search.where.comparisons import ComparedWithNow, Context

__all__ = ["Audience", "Facets", "Page", "Selection", "SelectionError", "Total"]

MOST_WHERE_TEXTS = 5


class Selection:
    def __init__(
        self,
        filters: Filters,
        audience: Audience = Audience.PUBLIC,
        *,
        within: "Selection | None" = None,
        now: datetime | None = None,
    ) -> None:
        """`within` is another selection that every listing must be in too. Raises SelectionError."""
        self.filters, self.audience, self.now = filters, audience, now or timezone.now()
        self.warnings: list[str] = []
        self._points = parameters.read_each("near", places.point_of, filters.near)
        if not self._points and (filters.radius_km or filters.sort == "distance"):
            raise SelectionError("radiusKm" if filters.radius_km else "sort", "It needs a place in `near`.")
        currency = self._currency()
        self._status = having_status(filters.status, audience)
        self._plain = parameters.counted_by_index(filters)
        self._searched = parameters.searched(filters)
        self._others = list(parameters.others(filters, self._points, currency))
        self._texts = [*self._where(currency), *([within.condition] if within else [])]
        if filters.sort == "relevance" and not self._ranked_by:
            self.warnings.append("There are no words to rank by, so the newest listings come first.")

    @classmethod
    def from_query(cls, query: Mapping[str, Any], audience: Audience = Audience.PUBLIC) -> Self:
        """From values or lists of values under the API's names. Unknown names are told of in `warnings`."""
        given = dict(query.lists()) if isinstance(query, MultiValueDict) else query
        selection = cls(_validated(given), audience)
        selection.warnings += Filters.warnings_about(given)
        return selection

    @classmethod
    def of(cls, audience: Audience = Audience.PUBLIC, *, now: datetime | None = None, **filters: Any) -> Self:
        """From values or lists of values under the names of the attributes of `Filters`."""
        if unknown := filters.keys() - Filters.model_fields.keys():
            raise TypeError(f"There is no filter named {min(unknown)}.")
        return cls(_validated({to_camel(name): value for name, value in filters.items()}), audience, now=now)

    @cached_property
    def condition(self) -> Condition:
        return all_of([self._without_search(), *filter(None, [self._searched])])

    def listings(self) -> QuerySet[Listing]:
        """Every listing of the selection, in its order. For a few of them, `page` is quicker."""
        listings = self._matches.all()
        if self.filters.sort == "relevance" and self._ranked_by:
            return listings.order_by(*ordering.by_relevance(self._ranked_by, ordering.newest_ids(listings)))
        return listings.order_by(*self._matches.order.terms())

    def page(self, offset: int, limit: int) -> Page:
        if self.filters.sort == "relevance" and self._ranked_by:
            return pages.page_by_relevance(self._matches, self._ranked_by, offset, limit)
        if self.filters.sort in ("newest", "relevance") and not self._texts:
            if isinstance(self._searched, Searched):
                return self._page_of_search(self._searched.query, offset, limit)
            if not (self._searched or self._others):
                parts = parameters.by_source(self.filters.source) if self.filters.source else [Q()]
                listings = [Listing.objects.filter(self._status, self._plain, part) for part in parts]
                return pages.counted_page(listings, "listed_at", offset, limit)
        return pages.page_of_matches(self._matches, offset, limit)

    def total(self) -> Total:
        return self.page(0, 1).total

    def facets(self) -> Facets:
        return facets_of(Matches(self.condition))

    def among(self, ids: Iterable[str]) -> set[str]:
        """Those of these listings that are in the selection. A `where` sees descriptions not yet indexed."""
        return set(self._matches.unindexed().filter(pk__in=list(ids)).values_list("pk", flat=True))

    @property
    def depends_on_time(self) -> bool:
        """Whether a listing that does not change can still enter or leave, as with `age:>90d`."""
        return any(isinstance(part, ComparedWithNow) for part in self.condition.parts())

    def changing_since(self, then: datetime) -> QuerySet[Listing]:
        """The listings, of any status, that time alone may have moved in or out between then and now."""
        timed = [part for part in self.condition.parts() if isinstance(part, ComparedWithNow)]
        return Listing.objects.filter(
            Q(NOTHING, *(part.crossed_since(then) for part in timed), _connector=Q.OR)
        )

    def _currency(self) -> str:
        if not self.filters.currency:
            return ""
        (code,) = parameters.read_each("currency", pay.currency_code, [self.filters.currency])
        if not pay.has_rate(code):
            self.warnings.append(f"{code} has no reference rate, so only pay in {code} is compared.")
        return code

    def _where(self, currency: str) -> Iterator[Condition]:
        if len(self.filters.where) > MOST_WHERE_TEXTS:
            raise SelectionError("where", f"It can be given {MOST_WHERE_TEXTS} times at most.")
        if self.filters.where:
            from importer.search.where.compiler import compile_where  # Importing luqum builds its parser.

            context = Context(self.now, currency, may_see_private=self.audience >= Audience.TOKEN)
            yield either(compile_where(text, context) for text in self.filters.where)

    def _without_search(self) -> Condition:
        carried = (
            Q(*parameters.by_source(self.filters.source), _connector=Q.OR) if self.filters.source else Q()
        )
        narrowing = [*self._others, *self._texts]
        status = having_status(self.filters.status, self.audience, alone=not narrowing)
        return all_of([Check(status & self._plain & carried), *narrowing])

    def _page_of_search(self, query: Query, offset: int, limit: int) -> Page:
        listings = Listing.objects.filter(self._without_search().by_index()).order_by(*ordering.NEWEST)
        # One more is asked for, so that the total shows whether there is a next page.
        found = first_matches_of(listings, offset + limit + 1, query)
        total = Total(len(found.ids), "exact" if found.is_complete else "at least")
        return Page(found.ids[offset : offset + limit], total)

    @cached_property
    def _matches(self) -> Matches:
        orders = {"salary": ordering.BestPaid(), "distance": ordering.Nearest(self._points)}
        return Matches(self.condition, orders.get(self.filters.sort, ordering.Order()))

    @cached_property
    def _ranked_by(self) -> Query | None:
        """The words that the selection asks for, without those under a NOT."""
        parts = list(self.condition.parts())
        unwanted = [inner for part in parts if isinstance(part, Not) for inner in part.parts()]
        wanted = [part.query for part in parts if isinstance(part, ReadsWords) and part not in unwanted]
        return Query.joined("|", wanted) if wanted else None


def _validated(given: Mapping[str, Any]) -> Filters:
    try:
        return Filters.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise SelectionError(str(first["loc"][0]), first["msg"].removeprefix("Value error, ")) from None
