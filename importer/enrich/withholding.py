"""Decides the `withheld` column: true for the listings of a blocked company, and those that a rule drops."""

import logging
from collections.abc import Collection
from datetime import datetime

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from importer.enrich.models import Company, Rule
from importer.listings.models import NEXT_SEQUENCE, Listing
from importer.listings.store.lock import announce_changes
from importer.search.conditions.logic import Check, Condition, Not, all_of, either
from importer.search.selection import Audience, Selection, SelectionError

logger = logging.getLogger(__name__)


def decide(listings: QuerySet[Listing]) -> None:
    """Call inside `listings_lock()`. To readers, a listing whose column changes is removed or is back."""
    unwanted = condition(timezone.now())
    for withheld, test in ((True, unwanted), (False, Not(unwanted))):
        wrong = listings.filter(test.test(), withheld=not withheld)
        if wrong.update(withheld=withheld, sequence=NEXT_SEQUENCE, updated_at=Now()):
            announce_changes()


def condition(now: datetime, without: Collection[Rule] = ()) -> Condition:
    """It holds for the listings that are to be withheld."""
    blocked = list(Company.objects.filter(blocked_at__isnull=False).values_list("key", flat=True))
    reasons = [dropped_by(rule, selection) for rule, selection in usable_rules(now) if rule not in without]
    return either([Check(Q(company_key__in=blocked)), *reasons] if blocked else reasons)


def selection_of(rule: Rule, now: datetime | None = None) -> Selection:
    """Raises SelectionError."""
    return Selection.of(Audience.OPERATOR, now=now, where=rule.where, status="any")


def dropped_by(rule: Rule, selection: Selection) -> Condition:
    """A rule for some feeds spares a listing that another feed supplies too."""
    dropped = selection.condition if rule.effect == Rule.Effect.DROP else Not(selection.condition)
    if not rule.feeds:
        return dropped
    return all_of([Check(Q(source__in=rule.feeds, sources__contained_by=rule.feeds)), dropped])


def usable_rules(now: datetime) -> list[tuple[Rule, Selection]]:
    usable = []
    for rule in Rule.objects.all():
        try:
            usable.append((rule, selection_of(rule, now)))
        except SelectionError as error:
            # A later version may refuse what an earlier one took. That must not stop every import.
            logger.warning("The rule %s has no effect: %s", rule.name, error)
    return usable
