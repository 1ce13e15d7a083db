"""Joins the names that belong to one place: "Toronto, Ontario" is one, and "Toronto, Boston" is two."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from importer.normalise.places.gazetteer import Entry
from importer.normalise.places.mentions import Mention
from importer.normalise.places.namesakes import STATE_COUNTRIES, holds, is_major_city, readings

# A town, its county, its region and its country, and one of them said twice.
LONGEST_RUN = 5
_LEAST_BEFORE_COUNTRY = 5_000
_LEAST_IN_LIST = 25_000


class Run(NamedTuple):
    """Neighbouring mentions that name one place, and the places that they could name."""

    mentions: list[Mention]
    candidates: list[Entry]


def runs_of(groups: list[list[Mention]]) -> list[Run]:
    named = [[mention for mention in group if mention.entries] for group in groups]
    listed = _as_list([mention for group in named for mention in group], len(groups) > 1)
    return listed or [run for group in named for run in _without_strays(list(_longest_runs(group)))]


def _as_list(mentions: list[Mention], is_parted: bool) -> list[Run]:
    """A list of nothing but states, or countries, settles each: "CA, NY, TX" and "Armenia, Georgia, Turkey"."""
    mentions = [mention for mention in mentions if not mention.is_ordinary]
    is_parted = is_parted or any(mention.gap == "/" for mention in mentions[1:])
    if len(mentions) < (2 if is_parted else 3) or (not is_parted and readings(mentions[:LONGEST_RUN])):
        return []
    for kind, country in (*(("region", country) for country in STATE_COUNTRIES), ("country", None)):
        # A country may head the list of its states.
        items = [
            m for m in mentions if not (m.entries[0].kind == "country" and m.entries[0].country == country)
        ]
        found = [
            [e for e in mention.entries if e.kind == kind and country in (None, e.country)]
            for mention in items
        ]
        if len(items) > 1 and all(found) and len({entries[0] for entries in found}) == len(items):
            return [Run([mention], entries[:1]) for mention, entries in zip(items, found, strict=True)]
    return []


def _longest_runs(mentions: list[Mention]) -> Iterator[Run]:
    # "New York, New York" says more than "New York", but a third time adds nothing.
    mentions = [mention for _, same in groupby(mentions, attrgetter("key")) for mention in islice(same, 2)]
    start = 0
    while start < len(mentions):
        for end in range(min(start + LONGEST_RUN, len(mentions)), start, -1):
            if candidates := readings(mentions[start:end]):
                break
        yield Run(mentions[start:end], candidates)
        start = end


def _without_strays(runs: list[Run]) -> list[Run]:
    """Settles a town that is followed by a region or country which has no such town."""
    kept: list[Run] = []
    for run in runs:
        first = run.mentions[0]
        if kept and _is_unknown_region(run):
            run = Run(run.mentions[1:], readings(run.mentions[1:]))
            first = run.mentions[0]
        town = kept[-1].mentions[0] if kept and len(kept[-1].mentions) == 1 else None
        is_qualifier = run.candidates and not run.candidates[0].city and not is_major_city(first)
        if town and town.entries[0].city and is_qualifier and first.follows_name and first.gap in (",", ""):
            if not is_major_city(town):
                # The index lacks the town. A namesake elsewhere would be wrong.
                kept.pop()
            elif first.is_code and len(run.mentions) == 1:
                # The code is a local abbreviation that ISO does not have.
                continue
        kept.append(run)
    return [run for run in kept if not (_is_foreign_village(run, kept) or _only_holds_another(run, kept))]


def _is_unknown_region(run: Run) -> bool:
    """Between a town and its country, a village's name is rather a region's that the index lacks."""
    if len(run.mentions) != 2 or run.mentions[1].entries[0].kind != "country" or run.mentions[1].is_code:
        return False
    return all(entry.city and entry.population < _LEAST_BEFORE_COUNTRY for entry in run.candidates)


def _only_holds_another(run: Run, runs: list[Run]) -> bool:
    if not run.candidates or run.candidates[0].city:
        return False
    towns = (other.candidates[0] for other in runs if other.candidates and other.candidates[0].city)
    return any(holds(run.candidates[0], town) for town in towns)


def _is_foreign_village(run: Run, runs: list[Run]) -> bool:
    """In "Leeds, West Yorkshire" the second name is not the village in Virginia."""
    if len(run.mentions) > 1 or not run.candidates:
        return False
    best = run.candidates[0]
    others = {other.candidates[0].country for other in runs if other is not run and other.candidates}
    is_village = best.city is not None and best.population < _LEAST_IN_LIST
    return is_village and bool(others) and all(entry.country not in others for entry in run.candidates)
