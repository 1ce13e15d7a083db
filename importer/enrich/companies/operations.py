"""Blocks and merges companies. Readers see a block, or its end, as soon as the function returns."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from importer.enrich import withholding
from importer.enrich.companies.directory import Profile, named, with_key
from importer.enrich.models import Company
from importer.listings.models import NEXT_SEQUENCE, Listing
from importer.listings.store.lock import announce_changes, listings_lock
from importer.normalise.sameness.companies import company_key
from importer.reading.text.plain import one_line
from importer.search.errors import quoted


def set_blocked(name: str, blocked: bool, *, by: str = "") -> int | None:
    """Returns how many open listings readers lost or regained, or None if it was so already."""
    with listings_lock():
        company = named(name, may_be_new=blocked)
        if bool(company.blocked_at) == blocked:
            return None
        _rows_of(company).update(
            blocked_at=timezone.now() if blocked else None, blocked_by=by if blocked else ""
        )
        before = company.listings().active().count()
        withholding.decide(company.listings())
        _forget_if_undecided(company.key)
        return abs(company.listings().active().count() - before)


def merge(name: str, others: Iterable[str]) -> Profile:
    """Make the others a part of this company. It is blocked if any of them was. Raises ValidationError."""
    with listings_lock():
        kept = named(name)
        merged = [other for other in map(named, others) if other.key != kept.key]
        if not merged:
            raise ValidationError("These names are one company already.")
        blocked = next((each for each in (kept, *merged) if each.blocked_at), kept)
        for other in merged:
            _rows_of(other).update(merged_into=kept.key)
            _group_again(other.listings())
        _rows_of(kept).update(blocked_at=blocked.blocked_at, blocked_by=blocked.blocked_by)
        whole = with_key(kept.key)
        withholding.decide(whole.listings())
        return whole


def separate(name: str) -> Company:
    """Undo the merging of this name. A block stays on both companies. Raises ValidationError."""
    with listings_lock():
        row = Company.objects.filter(key=company_key(one_line(name)), merged_into__isnull=False).first()
        if not row:
            raise ValidationError(f"{quoted(name)} has not been merged into another company.")
        Company.objects.filter(key=row.key).update(merged_into=None)
        _group_again(Listing.objects.filter(company_key=row.key))
        _forget_if_undecided(row.key, str(row.merged_into))
        return row


def _rows_of(company: Profile) -> QuerySet[Company]:
    Company.objects.get_or_create(key=company.key, defaults={"name": company.name})
    return Company.objects.filter(Q(key=company.key) | Q(merged_into=company.key))


def _forget_if_undecided(*keys: str) -> None:
    mains = Company.objects.filter(merged_into__isnull=False).values("merged_into")
    Company.objects.filter(key__in=keys, merged_into=None, blocked_at=None).exclude(key__in=mains).delete()


def _group_again(listings: QuerySet[Listing]) -> None:
    """A new sequence number has the follower look for their duplicates again."""
    listings.filter(is_active=True).update(sequence=NEXT_SEQUENCE)
    announce_changes()
