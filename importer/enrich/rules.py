"""Shared rules, which keep stored listings from readers.

`save` and `remove` write only the rule, so they are safe in any transaction. `apply` then brings the stored
listings into line. A worker calls it every minute, and so does a command that catches the followers up.
"""

import time
from collections.abc import Iterator
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from importer.enrich import withholding
from importer.enrich.models import Rule, RulesProgress
from importer.feeds.models import Feed
from importer.listings.models import Listing
from importer.listings.store.lock import listings_lock
from importer.search.conditions.logic import Not
from importer.search.errors import SelectionError, quoted, suggestion

BATCH = 500
_FOUND_AT_ONCE = 50_000
# Withholding a listing changes these, so a rule that read them could undo itself for ever.
_CHANGED_BY_RULES = {"duplicateof": "duplicateOf", "alsoat": "alsoAt", "updatedat": "updatedAt"}


def save(rule: Rule) -> Rule:
    """Store a new or a changed rule. Raises ValidationError."""
    check(rule)
    with transaction.atomic():
        rule.save()
        _note_change()
    rule.refresh_from_db()
    return rule


def remove(rule: Rule) -> None:
    with transaction.atomic():
        Rule.objects.filter(pk=rule.pk).delete()
        _note_change()


def check(rule: Rule, *, with_name: bool = True) -> None:
    """Raises ValidationError, by field. A mistake in `where` has the SelectionError as its cause."""
    rule.name, rule.where, rule.feeds = rule.name.strip(), rule.where.strip(), sorted(set(rule.feeds))
    if not rule.where:
        raise ValidationError({"where": "A rule needs a condition, such as age:>90d."})
    if "\0" in "".join([rule.name, rule.where, *rule.feeds]):
        raise ValidationError("A rule cannot hold the NUL character.")
    rule.full_clean(exclude=[] if with_name else ["name"])
    known = list(Feed.objects.values_list("name", flat=True))
    for name in rule.feeds:
        if name not in known:
            raise ValidationError(
                {"feeds": f"There is no feed named {quoted(name)}.{suggestion(name, known)}"}
            )
    try:
        withholding.selection_of(rule)
    except SelectionError as error:
        raise ValidationError({"where": str(error)}) from error
    for name in _fields_named(rule.where) & _CHANGED_BY_RULES.keys():
        raise ValidationError(
            {"where": f"A rule cannot read {_CHANGED_BY_RULES[name]}, since rules change it."}
        )


def apply(seconds: float | None = None) -> bool:
    """Act on changed rules, and on the time that has passed. Returns False if `seconds` were not enough."""
    if not (progress := RulesProgress.objects.first()):
        return True
    started, now = time.monotonic(), timezone.now()
    since = progress.applied_at if progress.revision == progress.applied_revision else None
    if not (suspects := _suspects(since, now)):
        return True
    with listings_lock():
        pass  # A batch that was judged by the earlier rules, or at an earlier time, has now been committed.
    for ids in (batch for listings in suspects for batch in _batches(listings)):
        if seconds is not None and time.monotonic() - started > seconds:
            return False
        with listings_lock():
            withholding.decide(Listing.objects.filter(pk__in=ids))
    RulesProgress.objects.update(
        applied_revision=Greatest("applied_revision", progress.revision), applied_at=now
    )
    return True


def _suspects(since: datetime | None, now: datetime) -> list[QuerySet[Listing]]:
    """The listings whose column may be wrong. They are found without the lock, and judged again under it."""
    if since:
        rules = withholding.usable_rules(now)
        return [selection.changing_since(since) for _, selection in rules if selection.depends_on_time]
    unwanted = withholding.condition(now)
    return [
        Listing.objects.filter(unwanted.by_index(), withheld=False),
        Listing.objects.filter(Not(unwanted).test(), withheld=True),
    ]


def _batches(listings: QuerySet[Listing]) -> Iterator[list[str]]:
    ids = [""]
    while ids := list(
        listings.filter(pk__gt=ids[-1]).order_by("pk").values_list("pk", flat=True)[:_FOUND_AT_ONCE]
    ):
        yield from (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))
        if len(ids) < _FOUND_AT_ONCE:
            return


def _note_change() -> None:
    RulesProgress.objects.get_or_create(pk=1)
    RulesProgress.objects.update(revision=F("revision") + 1)


def _fields_named(where: str) -> set[str]:
    from luqum.tree import SearchField

    from importer.search.where import grammar

    names, items = set(), [grammar.parse(where)]
    while items:
        item = items.pop()
        items += item.children
        if isinstance(item, SearchField):
            names.add(item.name.replace("_", "").lower())
    return names
