"""From a location as an employer typed it to places and areas."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from importer.normalise.places.areas import ANYWHERE, WORLDWIDE, countries_in
from importer.normalise.places.gazetteer import Entry, meanings
from importer.normalise.places.mentions import Mention, mention_groups
from importer.normalise.places.namesakes import STATE_COUNTRIES, choose, is_major_city, readings
from importer.normalise.places.spelling import name_key

# A town, its county, its region and its country, and one of them said twice.
_LONGEST_RUN = 5
_LEAST_IN_LIST = 25_000


class Place(NamedTuple):
    """The country is an ISO 3166-1 code such as "US", and the region an ISO 3166-2 code such as "US-CA"."""

    country: str
    region: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Location(NamedTuple):
    places: tuple[Place, ...] = ()
    areas: tuple[str, ...] = ()


class _Run(NamedTuple):
    """Neighbouring mentions that name one place, and the places that they could name."""

    mentions: list[Mention]
    candidates: list[Entry]


@lru_cache(maxsize=8192)
def read_location(text: str, stated: tuple[str, ...] = (), default_country: str | None = None) -> Location:
    """`stated` has the countries in the feed's own field. They are always in the result."""
    # A comma ends a name, except in ISO's own, such as "Virgin Islands, British".
    if "," in text and any(entry.kind == "country" for entry in meanings(name_key(text))):
        text = name_key(text)
    groups = mention_groups(text)
    named = [[mention for mention in group if mention.entries] for group in groups]
    runs = _as_list([mention for group in named for mention in group], len(groups) > 1)
    runs = runs or [run for group in named for run in _without_strays(list(_runs(group)))]
    if len(stated) == 1:
        entries = _within(stated[0], runs)
    else:
        entries = _chosen(runs, default_country)
    places = [Place(e.country, e.region, e.city, e.latitude, e.longitude) for e in entries]
    places += [Place(code) for code in stated if all(place.country != code for place in places)]
    return Location(tuple(dict.fromkeys(places)), tuple(dict.fromkeys(_areas(groups, entries))))


def _as_list(mentions: list[Mention], is_parted: bool) -> list[_Run]:
    """A list of nothing but states, or countries, settles each: "CA, NY, TX" and "Armenia, Georgia, Turkey"."""
    mentions = [mention for mention in mentions if not mention.is_ordinary]
    is_parted = is_parted or any(mention.gap == "/" for mention in mentions[1:])
    if len(mentions) < (2 if is_parted else 3) or (not is_parted and readings(mentions[:_LONGEST_RUN])):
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
            return [_Run([mention], entries[:1]) for mention, entries in zip(items, found, strict=True)]
    return []


def _runs(mentions: list[Mention]) -> Iterator[_Run]:
    start = 0
    while start < len(mentions):
        for end in range(min(start + _LONGEST_RUN, len(mentions)), start, -1):
            if candidates := readings(mentions[start:end]):
                break
        yield _Run(mentions[start:end], candidates)
        start = end


def _without_strays(runs: list[_Run]) -> list[_Run]:
    """Settles a town that is followed by a region or country which has no such town."""
    kept: list[_Run] = []
    for run in runs:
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
    return [run for run in kept if not _is_foreign_village(run, kept)]


def _is_foreign_village(run: _Run, runs: list[_Run]) -> bool:
    """In "Leeds, West Yorkshire" the second name is not the village in Virginia."""
    if len(run.mentions) > 1 or not run.candidates:
        return False
    best = run.candidates[0]
    others = {other.candidates[0].country for other in runs if other is not run and other.candidates}
    is_village = best.city is not None and best.population < _LEAST_IN_LIST
    return is_village and bool(others) and all(entry.country not in others for entry in run.candidates)


def _chosen(runs: list[_Run], default_country: str | None) -> list[Entry]:
    chosen = [choose(run.candidates, default_country) for run in runs]
    # Where all the other places are in one country, a doubtful name is in it too.
    countries = {entry.country for entry in chosen if entry}
    if len(countries) == 1:
        (country,) = countries
        chosen = [entry or choose(run.candidates, country) for entry, run in zip(chosen, runs, strict=True)]
    return [entry for entry in chosen if entry]


def _within(country: str, runs: list[_Run]) -> list[Entry]:
    """The feed's country decides a single place. In a list of places it may belong to only one."""
    plausible = [run for run in runs if run.candidates] or runs[:1]
    if len(plausible) != 1:
        return _chosen(runs, country)
    mentions = plausible[0].mentions
    if len(mentions) == 1 and mentions[0].is_alone and not mentions[0].is_ordinary:
        candidates = list(mentions[0].entries)
    else:
        candidates = readings(mentions)
    if candidates and candidates[0].kind == "country" and candidates[0].country != country:
        # "Mexico" in a feed that says US is not the town in Missouri.
        candidates = [entry for entry in candidates if not entry.city]
    entry = choose([entry for entry in candidates if entry.country == country])
    return [entry] if entry else []


def _areas(groups: list[list[Mention]], entries: list[Entry]) -> Iterator[str]:
    is_only_mention = sum(map(len, groups)) == 1
    for group in groups:
        for mention in group:
            if mention.area == WORLDWIDE:
                if mention.is_alone and (is_only_mention or mention.key not in ANYWHERE):
                    yield WORLDWIDE
            elif mention.area and not _only_labels_a_place(mention.area, group, entries):
                yield mention.area


def _only_labels_a_place(area: str, group: list[Mention], entries: list[Entry]) -> bool:
    """As in "EMEA - Germany" or "Berlin, Germany, Europe". The job is not open to the whole area."""
    if len(entries) != 1 or len(group) == 1 or entries[0].country not in countries_in(area):
        return False
    gaps = {mention.gap for mention in group[1:]}
    return not gaps & ({"/", "|", ""} if entries[0].city else {"/", "|", ","})
