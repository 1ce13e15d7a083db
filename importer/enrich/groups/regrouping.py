"""Decides groups again from the stored matches, and writes `duplicate_of` and `also_at` where they differ."""

import dataclasses
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet

from importer.enrich.groups.clustering import Link, cluster
from importer.enrich.groups.leaders import Contender, in_order
from importer.enrich.groups.matching import TEXT_SIZE
from importer.enrich.models import Decision, Evidence, Match
from importer.feeds.models import Feed
from importer.listings.models import IS_SHARED, Listing
from importer.listings.store import queries
from importer.listings.store.lock import announce_changes, listings_lock

BATCH = 500
_CONTENDER = [field.name for field in dataclasses.fields(Contender)]
_ALONE: dict[str, Any] = {"duplicate_of": None, "also_at": []}


def regroup(ids: Collection[str]) -> dict[str, int]:
    """Decide the groups of these listings, and of all that matches connect with them.

    Call inside `listings_lock()`. Returns the sequence number that each listing had before it was changed here.
    """
    reached, links = _connected(ids)
    listings = Listing.objects.filter(pk__in=reached).annotate(text_size=TEXT_SIZE)
    stored = list(listings.values(*_CONTENDER, *_ALONE, "sequence", "is_active", "hidden", "withheld"))
    members = {
        row["id"]: Contender(*(row[name] for name in _CONTENDER))
        for row in stored
        if row["is_active"] and not (row["hidden"] or row["withheld"])
    }
    splits = decisions_about(members).filter(are_same=False).values_list("first__listing", "second__listing")
    groups = cluster(members, links, set(map(frozenset, splits)))
    wanted = _columns([[members[pk] for pk in group] for group in groups])
    changed = [row for row in stored if {name: row[name] for name in _ALONE} != wanted.get(row["id"], _ALONE)]
    if changed:
        rows = [{"id": row["id"], **wanted.get(row["id"], _ALONE)} for row in changed]
        queries.update("feeds_listing", list(_ALONE), rows, is_change=True)
        announce_changes()
    return {row["id"]: row["sequence"] for row in changed}


def regroup_feed(name: str) -> None:
    """Choose the leaders again, after a change to a feed's priority or address."""
    ids = list(Listing.objects.active().carried_by(name).filter(IS_SHARED).values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with listings_lock():
            regroup(ids[start : start + BATCH])


def matches_of(ids: Collection[str]) -> QuerySet[Match]:
    return Match.objects.filter(Q(first__in=ids) | Q(second__in=ids))


def decisions_about(ids: Collection[str]) -> QuerySet[Decision]:
    if not Decision.objects.exists():
        return Decision.objects.none()
    return Decision.objects.filter(Q(first__listing__in=ids) | Q(second__listing__in=ids))


def joins_of(ids: Collection[str]) -> list[Match]:
    """The operators' joins, as matches of the listings that have their copies now."""
    joins = (
        decisions_about(ids).filter(are_same=True).values_list("first__listing", "second__listing", "made_by")
    )
    return [
        Match(
            first=one,
            second=other,
            evidence=Evidence.JOINED,
            score=0,
            reason=f"Joined by {by or 'an operator'}.",
        )
        for one, other, by in joins
        if one != other
    ]


def _connected(ids: Collection[str]) -> tuple[set[str], set[Link]]:
    reached, newest, links = set(ids), set(ids), set[Link]()
    while newest:
        found = set(map(Link._make, matches_of(newest).values_list(*Link._fields)))
        links |= found
        newest = {pk for link in found for pk in link[:2]} - reached
        reached |= newest
    return reached, links


def _columns(groups: list[Iterable[Contender]]) -> dict[str, dict[str, Any]]:
    names = {name for group in groups for listing in group for name in listing.sources}
    feeds = {feed.name: feed for feed in Feed.objects.filter(name__in=names)}
    columns = {}
    for group in groups:
        leader, *others = in_order(group, feeds)
        columns[leader.id] = _ALONE | {
            "also_at": [{"source": each.source, "link": each.link} for each in others]
        }
        columns |= {other.id: _ALONE | {"duplicate_of": leader.id} for other in others}
    return columns
