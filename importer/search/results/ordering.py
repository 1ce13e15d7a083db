"""The orders in which listings can come. In each, listings that tie come newest first."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import (
    Case,
    Expression,
    F,
    FloatField,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce, Least
from django.db.models.lookups import GreaterThanOrEqual

from importer.listings.models import Listing
from importer.search.conditions import pay, places
from importer.search.conditions.words import HEADING
from importer.search.models import Document
from importer.search.syntax import Query

NEWEST = ("-listed_at", "-id")
MOST_RANKED = 2_000


class Order:
    """Newest first. The other orders override what differs."""

    def key(self) -> Any:
        """What the listings are ordered by before anything else."""
        return F("listed_at")

    def terms(self) -> list[Any]:
        return [*NEWEST]

    def as_far_as(self, key: Any, listed_at: datetime) -> Q:
        """A first stretch of the order that reaches a listing with this key and date. An index answers it."""
        return Q(listed_at__gte=listed_at)


class BestPaid(Order):
    """Pay in a currency that has no rate follows the pay that can be compared. No pay comes last."""

    def key(self) -> Any:
        return pay.yearly_top_in_euros()

    def terms(self) -> list[Any]:
        return [self.key().desc(nulls_last=True), pay.YEARLY_TOP.desc(nulls_last=True), *NEWEST]

    def as_far_as(self, key: Decimal, listed_at: datetime) -> Q:
        # The index is asked for a euro less, which makes up for rounding.
        return Q(GreaterThanOrEqual(self.key(), key)) & pay.yearly_pay("gte", key - 1, "EUR")


@dataclass(frozen=True)
class Nearest(Order):
    points: list[places.Point]

    def key(self) -> Any:
        first, *others = map(places.distance_km, self.points)
        return Least(first, *others) if others else first

    def terms(self) -> list[Any]:
        return [self.key().asc(), *NEWEST]

    def as_far_as(self, key: float, listed_at: datetime) -> Q:
        as_near = places.within(self.points, key)
        # A large city's own listings all tie, and nothing is nearer, so only its newest need be read.
        return as_near.by_index() if key else as_near.test() & Q(listed_at__gte=listed_at)


def by_relevance(query: Query, ranked_ids: list[str] | QuerySet[Any]) -> list[Any]:
    """The terms that put these listings first, best match first. Ranking reads a document, so it is bounded."""
    document = Subquery(Document.objects.filter(pk=OuterRef("pk")).values("words"))
    # A word in the title counts for more than any number of them elsewhere.
    title = Func("title", template="setweight(search_words(%(expressions)s), 'A')", output_field=FloatField())
    rank = 10 * _rank(title, query) + _rank(Coalesce(document, HEADING, output_field=FloatField()), query)
    return [Case(When(pk__in=ranked_ids, then=rank)).desc(nulls_last=True), *NEWEST]


def newest_ids(listings: QuerySet[Listing]) -> QuerySet[Any]:
    return listings.order_by(*NEWEST).values("pk")[:MOST_RANKED]


def _rank(words: Expression, query: Query) -> Expression:
    # With "&", PostgreSQL would give nothing for a field that holds only some of the words.
    any_word = Value(query.loose.replace(" & ", " | "))
    return Func(words, any_word, template="ts_rank(%(expressions)s::tsquery)", output_field=FloatField())
