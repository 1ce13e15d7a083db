"""Translates filters into conditions."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from django.contrib.postgres.lookups import Overlap
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact, GreaterThanOrEqual

from importer.listings.models import OTHER_SOURCES, category_key
from importer.search.conditions import pay, places
from importer.search.conditions.logic import NOTHING, Check, Condition, either
from importer.search.conditions.words import Searched
from importer.search.errors import SelectionError
from importer.search.filters import DEFAULT_RADIUS_KM, Filters
from importer.search.syntax import Query, parse

T = TypeVar("T")


def counted_by_index(filters: Filters) -> Q:
    """The filters whose columns the listings' ordered indexes hold. Even a million are counted exactly."""
    chosen = {
        "job_type__in": filters.job_type,
        "salary_currency__in": [code.upper() for code in filters.salary_currency],
        "salary_period__in": filters.salary_period,
        "listed_at__gte": min(filters.posted_since, default=None),
    }
    test = Q(**{lookup: value for lookup, value in chosen.items() if value})
    if filters.min_salary:
        test &= Q(GreaterThanOrEqual(Coalesce("salary_max", "salary_min"), min(filters.min_salary)))
    if len(set(filters.remote)) == 1:
        test &= Q(remote=True) if filters.remote[0] else ~Q(remote=True)
    if filters.category:
        named = (Q(Exact(category_key("category"), category_key(Value(name)))) for name in filters.category)
        test &= Q(*named, _connector=Q.OR) & Q(category__isnull=False)
    return test


def by_source(names: list[str]) -> tuple[Q, Q]:
    """The listings whose fields these feeds supply, and the others that they carry. Each has its own index."""
    supplied = Q(source__in=names)
    return supplied, Q(Overlap(OTHER_SOURCES, names)) & ~supplied


def searched(filters: Filters) -> Condition | None:
    """`search`, `company` and `location`, as one question to the index of words."""
    alternatives = [
        [parse(text) for text in filters.search],
        [parse("", company=text) for text in filters.company],
        [parse("", location=text) for text in filters.location],
    ]
    required = [list(filter(None, queries)) for queries in alternatives if queries]
    if not required:
        return None
    if not all(required):
        return Check(NOTHING)
    return Searched(Query.joined("&", (Query.joined("|", queries) for queries in required)))


def others(filters: Filters, points: list[places.Point], currency: str) -> Iterator[Condition]:
    if filters.country:
        yield either(read_each("country", places.in_country, filters.country))
    if filters.region:
        yield either(
            read_each("region", lambda text: places.in_region(text, filters.country), filters.region)
        )
    if points:
        yield places.within(points, filters.radius_km or DEFAULT_RADIUS_KM)
    if filters.workplace:
        yield Check(Q(workplace__in=filters.workplace))
    if filters.seniority:
        yield Check(Q(seniority__in=filters.seniority))
    if filters.min_yearly_salary:
        yield Check(pay.yearly_pay("gte", min(filters.min_yearly_salary), currency))
    if filters.distinct:
        yield Check(Q(duplicate_of=None))


def read_each(parameter: str, read: Callable[[str], T], texts: list[str]) -> list[T]:
    try:
        return [read(text) for text in texts]
    except ValueError as error:
        raise SelectionError(parameter, str(error)) from None
