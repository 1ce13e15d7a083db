"""From a location as an employer typed it to places and areas.

`mentions` finds the names in the text, `runs` joins those that belong together, and `namesakes` decides which
place each run means.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from importer.normalise.places.areas import ANYWHERE, WORLDWIDE, countries_in
from importer.normalise.places.gazetteer import Entry, meanings
from importer.normalise.places.mentions import Mention, mention_groups
from importer.normalise.places.namesakes import choose, readings
from importer.normalise.places.runs import LONGEST_RUN, Run, runs_of
from importer.normalise.places.spelling import name_key

_SHORT_TEXT = 100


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


def read_location(text: str, stated: tuple[str, ...] = (), default_country: str | None = None) -> Location:
    """`stated` has the countries in the feed's own field. They are always in the result."""
    read = _read_short if len(text) <= _SHORT_TEXT and len(stated) <= 1 else _read_long
    return read(text, stated, default_country)


def _read(text: str, stated: tuple[str, ...], default_country: str | None) -> Location:
    # A comma or a bracket ends a name, except in ISO's own, such as "Virgin Islands, British".
    if ("," in text or ")" in text) and any(entry.kind == "country" for entry in meanings(name_key(text))):
        text = name_key(text)
    groups = mention_groups(text)
    runs = runs_of(groups)
    if len(stated) == 1:
        entries = _within(stated[0], runs)
    else:
        entries = _chosen(runs, default_country)
    places = [Place(e.country, e.region, e.city, e.latitude, e.longitude) for e in entries]
    places += [Place(code) for code in stated if all(place.country != code for place in places)]
    return Location(tuple(dict.fromkeys(places)), tuple(dict.fromkeys(_areas(groups))))


# A feed repeats its locations. Few are kept of those that list many places, since each takes much memory.
_read_short = lru_cache(maxsize=16_384)(_read)
_read_long = lru_cache(maxsize=64)(_read)


def _chosen(runs: list[Run], default_country: str | None) -> list[Entry]:
    chosen = [choose(run.candidates, default_country) for run in runs]
    # Where all the other places are in one country, a doubtful name is in it too.
    countries = {entry.country for entry in chosen if entry}
    if len(countries) == 1:
        (country,) = countries
        chosen = [entry or choose(run.candidates, country) for entry, run in zip(chosen, runs, strict=True)]
    return [entry for entry in chosen if entry]


def _within(country: str, runs: list[Run]) -> list[Entry]:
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


def _areas(groups: list[list[Mention]]) -> Iterator[str]:
    is_only_mention = sum(map(len, groups)) == 1
    for group in groups:
        for mention in group:
            if mention.area == WORLDWIDE:
                if mention.is_alone and (is_only_mention or mention.key not in ANYWHERE):
                    yield WORLDWIDE
            elif mention.area and not _only_labels_a_place(mention.area, group):
                yield mention.area


def _only_labels_a_place(area: str, group: list[Mention]) -> bool:
    """As in "EMEA - Germany" or "Berlin, Germany, Europe". The job is not open to the whole area."""
    names = [mention for mention in group if mention.entries]
    place = choose(readings(names)) if 0 < len(names) == len(group) - 1 <= LONGEST_RUN else None
    if not place or place.country not in countries_in(area):
        return False
    gaps = {mention.gap for mention in group[1:]}
    return not gaps & ({"/", "|", ""} if place.city else {"/", "|", ","})
