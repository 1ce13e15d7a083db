"""Finds listings by a search text."""

from dataclasses import dataclass
from typing import TypeVar

from django.db.models import QuerySet

from importer.listings.models import Listing
from importer.search.plan import MANY, RARE, Plan
from importer.search.syntax import Query, parse

Listings = TypeVar("Listings", bound=QuerySet[Listing])

MOST_RESULTS = 10_000
MOST_CHECKED = 5_000


@dataclass(frozen=True, slots=True)
class Found:
    ids: list[str]
    is_complete: bool


def search(listings: Listings, text: str) -> Listings:
    """All that match, in the same order. A blank text matches every listing."""
    if not text.strip():
        return listings
    if not (query := parse(text)):
        return listings.none()
    plan = Plan(query)
    # Gathering a great many candidates pays only if the newest listings would not soon fill a page.
    most_gathered = 3 * MANY if plan.expected_matches < RARE else MANY
    return _matches(listings, plan, by_index=plan.expected_candidates <= most_gathered)


def first_matches(listings: QuerySet[Listing], at_least: int, text: str, **fields: str) -> Found:
    """As many matches as a fixed amount of work finds, in order, and `at_least` if there are that many.

    It never gives more than MOST_RESULTS. `fields` are words wanted in `company` or `location`.
    """
    if not (query := parse(text, **fields)):
        return Found([], is_complete=True)
    return first_matches_of(listings, at_least, query)


def first_matches_of(listings: QuerySet[Listing], at_least: int, query: Query) -> Found:
    plan = Plan(query)
    is_narrow = plan.expected_candidates <= MANY
    candidates = listings.filter(plan.candidates()) if is_narrow else listings
    checked = list(candidates.values_list("pk", plan.matches(among_candidates=is_narrow))[: MOST_CHECKED + 1])
    ids = [pk for pk, is_match in checked[:MOST_CHECKED] if is_match]
    is_complete = len(checked) <= MOST_CHECKED
    wanted = min(at_least, MOST_RESULTS)
    if is_complete or len(ids) >= wanted:
        return Found(ids, is_complete)
    # If the newest listings held a fair share of what is wanted, reading on is quicker than the index.
    is_within_reach = not is_narrow and 4 * len(ids) >= wanted
    ids = list(
        _matches(listings, plan, by_index=not is_within_reach).values_list("pk", flat=True)[: wanted + 1]
    )
    return Found(ids[:wanted], is_complete=len(ids) <= wanted)


def _matches(listings: Listings, plan: Plan, *, by_index: bool) -> Listings:
    candidates = listings.filter(plan.candidates()) if by_index else listings
    return candidates.filter(plan.matches(among_candidates=by_index))
