"""What a rule drops, or would. Nothing here writes."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from importer.enrich import withholding
from importer.enrich.models import Rule
from importer.listings.models import Listing, ListingQuerySet
from importer.search.conditions.logic import Check, Condition, Not, all_of
from importer.search.conditions.visibility import having_status
from importer.search.errors import SelectionError
from importer.search.results.matches import Matches, Total

EXAMPLES = 10


class Trial(NamedTuple):
    """What a rule would drop of the active listings."""

    dropped: Total
    active: int
    examples: list[Listing]


def trial(rule: Rule) -> Trial:
    """A changed rule is tried as if its stored form were gone."""
    wanted: Condition = Check(having_status(["active"]))
    if rule.pk:
        wanted = all_of([Check(Q(is_active=True, hidden=False)), _spared_without([rule])])
    matches = Matches(all_of([wanted, _dropping(rule)]))
    examples = matches.all().as_examples()[:EXAMPLES]
    active = Listing.objects.active().count() + (freed_without([rule]).count() if rule.pk else 0)
    return Trial(matches.total(), active, list(examples))


def dropped_by(rule: Rule) -> QuerySet[Listing]:
    """The open listings that a stored rule withholds. Raises SelectionError if it can no longer be read."""
    return _withheld().filter(_dropping(rule).test()).as_examples()


def dropped_counts(rules: Collection[Rule], among: QuerySet[Listing] | None = None) -> dict[Rule, int | None]:
    """The size of `dropped_by` for each, from one reading. It is None for a rule that can no longer be read."""
    counters = {}
    for rule in rules:
        with suppress(SelectionError):
            counters[f"rule_{rule.pk}"] = Count("pk", filter=_dropping(rule).test())
    counts = (_withheld() if among is None else among).aggregate(**counters)
    return {rule: counts.get(f"rule_{rule.pk}") for rule in rules}


def freed_without(removed: Collection[Rule]) -> QuerySet[Listing]:
    """The listings that readers would see as active again."""
    return _withheld().filter(_spared_without(removed).test(), hidden=False).as_examples()


def _dropping(rule: Rule) -> Condition:
    return withholding.dropped_by(rule, withholding.selection_of(rule))


def _spared_without(rules: Collection[Rule]) -> Condition:
    return Not(withholding.condition(timezone.now(), without=rules))


def _withheld() -> ListingQuerySet:
    return Listing.objects.filter(withheld=True, is_active=True)
