"""Finds companies, with their spellings and their listings."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import Count, Q

from importer.enrich.models import Company
from importer.listings.models import Listing, ListingQuerySet
from importer.normalise.sameness.companies import company_key
from importer.reading.text.plain import one_line
from importer.search.errors import quoted

# The index by company answers this alone. A company that was blocked before it had a listing is there too.
_BY_SIZE = """
    SELECT coalesce(merged_into, key) AS main FROM (
        SELECT company_key, count(*) FILTER (WHERE is_active) FROM feeds_listing
        WHERE company_key IS NOT NULL GROUP BY company_key
    ) AS counted (key, open) FULL JOIN enrich_company USING (key)
    GROUP BY main
    HAVING bool_or(strpos(key, %(part)s) > 0) AND (NOT %(blocked)s OR bool_or(blocked_at IS NOT NULL))
    ORDER BY coalesce(sum(open), 0) DESC, main OFFSET %(offset)s LIMIT %(limit)s"""


@dataclass
class Profile:
    """A company, with those that were merged into it."""

    key: str
    name: str = ""
    blocked_at: datetime | None = None
    blocked_by: str = ""
    merged: list[Company] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)  # Of all its listings.
    feeds: Counter[str] = field(default_factory=Counter)  # Of its open listings, withheld or not.

    @property
    def open_listings(self) -> int:
        return self.feeds.total()

    def listings(self) -> ListingQuerySet:
        return Listing.objects.filter(company_key__in=[self.key, *(other.key for other in self.merged)])

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "spellings": sorted(self.spellings),
            "openListings": self.open_listings,
            "feeds": sorted(self.feeds),
            "blocked": bool(self.blocked_at),
            "blockedAt": self.blocked_at,
        }


def largest(
    search: str = "", *, blocked: bool = False, offset: int = 0, limit: int | None = None
) -> list[str]:
    """The keys of companies, those with the most open listings first."""
    if not (part := company_key(one_line(search)) or "") and search.strip():
        return []
    with connection.cursor() as cursor:
        cursor.execute(_BY_SIZE, {"part": part, "blocked": blocked, "offset": offset, "limit": limit})
        return [key for (key,) in cursor.fetchall()]


def profiles(keys: Collection[str]) -> list[Profile]:
    """Of companies that are not merged into others. The name is the operator's, or else the commonest one."""
    found = {key: Profile(key) for key in keys}
    by_any_key = dict(found)
    for row in Company.objects.filter(Q(key__in=keys) | Q(merged_into__in=keys)).order_by("key"):
        if row.key in found:
            profile = found[row.key]
            profile.name, profile.blocked_at, profile.blocked_by = row.name, row.blocked_at, row.blocked_by
        else:
            by_any_key[row.key] = found[str(row.merged_into)]
            by_any_key[row.key].merged.append(row)
    listings = Listing.objects.filter(company_key__in=by_any_key).values_list(
        "company_key", "company", "source"
    )
    for key, name, source, count, active in listings.annotate(
        Count("pk"), open=Count("pk", filter=Q(is_active=True))
    ):
        by_any_key[key].spellings[name] += count
        by_any_key[key].feeds += Counter({source: active})
    for profile in found.values():
        commonest = min(
            profile.spellings.items(), key=lambda each: (-each[1], each[0].isupper(), each[0]), default=[""]
        )
        profile.name = profile.name or commonest[0]
    return list(found.values())


def with_key(key: str) -> Profile:
    """Its name is empty if nothing is known of it."""
    main = Company.objects.filter(key=key).values_list("merged_into", flat=True).first()
    return profiles([main or key])[0]


def named(name: str, *, may_be_new: bool = False) -> Profile:
    """Raises ValidationError."""
    if not (key := company_key(name := one_line(name))):
        raise ValidationError("A company's name needs a letter or a digit.")
    profile = with_key(key)
    if not (profile.name or may_be_new):
        raise ValidationError(f"No company is named {quoted(name)}.{did_you_mean(name)}")
    profile.name = profile.name or name
    return profile


def where_of(profile: Profile) -> str:
    """A `where` text for the commonest spellings of the company."""
    spellings = (
        name.replace("\\", "\\\\").replace('"', '\\"') for name, _ in profile.spellings.most_common(10)
    )
    return " OR ".join(f'company:"{name}"' for name in spellings)


def did_you_mean(name: str) -> str:
    """A sentence to append that names the nearest company with a listing, or nothing."""
    from rapidfuzz import fuzz, process

    key = company_key(name) or ""
    alike = Listing.objects.filter(company_key__startswith=key[:2]).values_list("company_key", flat=True)
    nearest = process.extractOne(key, list(alike.distinct()), scorer=fuzz.WRatio, score_cutoff=75)
    return f" Did you mean {quoted(with_key(nearest[0]).name)}?" if nearest else ""
