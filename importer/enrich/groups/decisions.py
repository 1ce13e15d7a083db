"""What an operator sees of a group, and does to it. No import undoes a split or a join."""

from collections.abc import Collection
from itertools import combinations, product
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from importer.enrich.groups.regrouping import decisions_about, joins_of, matches_of, regroup
from importer.enrich.models import Decision, Evidence, Match
from importer.listings.models import Copy, Listing
from importer.listings.store.lock import listings_lock
from importer.search.errors import quoted

MOST_JOINED = 20
_SHOWN = ("title", "company", "location", "source", "sources", "link", "duplicate_of", "hidden", "withheld")


class Member(NamedTuple):
    listing: Listing
    reason: str  # Why it is in the group. The leader has none.

    def as_json(self) -> dict[str, Any]:
        listing = self.listing
        facts = {"_id": listing.pk, "title": listing.title, "source": listing.source, "link": listing.link}
        return facts | {"duplicateOf": listing.duplicate_of, "reason": self.reason or None}


def group_of(listing: Listing) -> list[Member]:
    """The leader first. It is empty for a listing that is in no group."""
    leader = listing.duplicate_of or listing.pk
    members = Listing.objects.filter(Q(pk=leader) | Q(duplicate_of=leader)).only(*_SHOWN).order_by("source")
    if not (listing.duplicate_of or listing.also_at) or len(members) < 2:
        return []
    ids = [member.pk for member in members]
    matches = Match.objects.filter(first__in=ids, second__in=ids, evidence__lt=Evidence.POSSIBLE)
    reasons = {leader: ""}
    for match in sorted(
        matches, key=lambda match: (leader not in (match.first, match.second), match.evidence)
    ):
        reasons = {match.first: match.reason, match.second: match.reason} | reasons
    return [
        Member(each, reasons.get(each.pk, "")) for each in sorted(members, key=lambda each: each.pk != leader)
    ]


def split_from(listing: Listing) -> list[Listing]:
    """The listings that an operator has kept it apart from."""
    splits = (
        decisions_about([listing.pk]).filter(are_same=False).values_list("first__listing", "second__listing")
    )
    return list(
        Listing.objects.filter(pk__in={pk for pair in splits for pk in pair} - {listing.pk}).only(*_SHOWN)
    )


def is_decided(listing: Listing) -> bool:
    """Whether an operator has split or joined it."""
    return decisions_about([listing.pk]).exists()


def split(listing_id: str, *, by: str = "") -> int:
    """Take a listing out of its group. Returns how many others were in it."""
    with listings_lock():
        listing = Listing.objects.filter(pk=listing_id).first()
        others = {member.listing.pk for member in group_of(listing)} - {listing_id} if listing else set()
        _between([listing_id], others).delete()
        copies = (
            Copy.objects.filter(listing__in=ids).values_list("pk", flat=True)
            for ids in ([listing_id], others)
        )
        Decision.objects.bulk_create(
            Decision(first_id=one, second_id=other, are_same=False, made_by=by)
            for one, other in product(*copies)
        )
        _take_effect({listing_id, *others})
    return len(others)


def join(ids: Collection[str], *, by: str = "") -> None:
    """Put listings in one group. Raises ValidationError."""
    with listings_lock():
        listings = list(Listing.objects.filter(pk__in=ids).defer("description"))
        _check_joinable(listings)
        _between(ids, ids).delete()
        copies = [listing.copies.get(feed__name=listing.source) for listing in listings]
        Decision.objects.bulk_create(
            Decision(first=one, second=other, are_same=True, made_by=by)
            for one, other in combinations(copies, 2)
        )
        _take_effect(ids)
        leaders = {
            leader or pk
            for pk, leader in Listing.objects.filter(pk__in=ids).values_list("pk", "duplicate_of")
        }
        if len(leaders) > 1:
            raise ValidationError("An earlier split or join keeps these listings apart. Reset it first.")


def reset(listing_id: str) -> int:
    """Forget every split and join of a listing, so that the evidence decides. Returns how many there were."""
    with listings_lock():
        forgotten, _ = Decision.objects.filter(pk__in=decisions_about([listing_id])).delete()
        _take_effect([listing_id])
    return forgotten


def _check_joinable(listings: list[Listing]) -> None:
    if len(listings) < 2:
        raise ValidationError("It takes two different listings to make a group.")
    if len(listings) > MOST_JOINED:
        raise ValidationError(f"At most {MOST_JOINED} listings can be joined at once.")
    seen: set[str] = set()
    for listing in listings:
        if not (listing.is_active and listing.is_visible):
            raise ValidationError(
                f"{quoted(listing.title)} is closed, hidden or withheld, so it has no group."
            )
        if twice := seen.intersection(listing.sources):
            raise ValidationError(
                f"Two of them come from the feed {min(twice)}, and so are two jobs. Hide one of them instead."
            )
        seen.update(listing.sources)


def _between(ours: Collection[str], theirs: Collection[str]) -> QuerySet[Decision]:
    return Decision.objects.filter(
        Q(first__listing__in=ours, second__listing__in=theirs)
        | Q(first__listing__in=theirs, second__listing__in=ours)
    )


def _take_effect(ids: Collection[str]) -> None:
    joined = matches_of(ids).filter(evidence=Evidence.JOINED)
    partners = {pk for pair in joined.values_list("first", "second") for pk in pair}
    joined.delete()
    Match.objects.bulk_create(joins_of(ids))
    regroup({*ids, *partners})
