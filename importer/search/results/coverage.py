"""How complete a feed's listings are."""

from typing import NamedTuple

from django.db.models import Count, Q

from importer.search.conditions.logic import Check
from importer.search.conditions.parameters import by_source
from importer.search.conditions.visibility import having_status
from importer.search.results.matches import Matches

_HAS = {
    "company": Q(company__isnull=False),
    "place": ~Q(places=[]) | ~Q(areas=[]),
    "pay": Q(salary_min__isnull=False) | Q(salary_max__isnull=False),
    "date": Q(posted_date__isnull=False),
}


class Coverage(NamedTuple):
    total: int
    shares: dict[str, float]  # From 0 to 1, for a company, a place, pay and a date.
    is_exact: bool


def coverage(feed_name: str) -> Coverage:
    """Of the active listings that the feed carries."""
    supplied, shared = by_source([feed_name])
    matches = Matches(Check(having_status(["active"]) & (supplied | shared)))
    sample = matches.sample
    listings = sample.matches if sample else matches.all()
    counts = listings.aggregate(
        total=Count("pk"), **{f"has_{n}": Count("pk", filter=q) for n, q in _HAS.items()}
    )
    total = counts["total"]
    shares = {name: counts[f"has_{name}"] / total if total else 0.0 for name in _HAS}
    return Coverage(sample.estimate(total) if sample else total, shares, is_exact=sample is None)
