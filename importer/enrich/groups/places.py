"""Whether two listings can be for the same place."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

from rapidfuzz import fuzz

from importer import fields
from importer.normalise.places import read_location
from importer.normalise.places.areas import WORLDWIDE
from importer.normalise.sameness.titles import AROUND_PLACES, words_of

# A country, its region and its city, as far as they are known.
Spot = tuple[str, ...]

_BETWEEN_NAMES = re.compile(r"[,;|/()\[\]•·–—]| - | or ", re.IGNORECASE)
_FILLERS = AROUND_PLACES | {"anywhere", "worldwide", "global"}
_LONGEST_CODE = 3  # Such as that of a state.
_SAME_NAME_FROM = 88  # Of rapidfuzz's 100. It lets one letter in nine differ.


class Agreement(IntEnum):
    NONE = 0
    UNSTATED = 1  # One of them names no place.
    LOOSE = 2  # One place holds the other, or two lists of places overlap.
    SAME = 3


@dataclass(frozen=True, slots=True)
class Whereabouts:
    spots: frozenset[Spot]
    areas: frozenset[str]
    names: frozenset[str]  # Each part of the location's text.
    # The names that the gazetteer lacks, such as those of shops and villages.
    unknown: frozenset[str]
    is_remote: bool

    @classmethod
    def of(
        cls, location: str | None, places: list[fields.Place], areas: list[str], workplace: str | None
    ) -> Self:
        names, unknown, says_remote = _read_text(location or "")
        spots = frozenset(_spot(place["country"], place["region"], place["city"]) for place in places)
        is_remote = says_remote or workplace == "remote" or WORLDWIDE in areas
        return cls(spots, frozenset(areas) - {WORLDWIDE}, names, unknown, is_remote)

    @property
    def cities(self) -> frozenset[Spot]:
        return frozenset(spot for spot in self.spots if len(spot) == 3)

    @property
    def is_blank(self) -> bool:
        return not (self.spots or self.areas or self.names)

    def lies_in(self, text: str) -> bool:
        """Whether the text names one of its places, or something wider that holds one."""
        found = read_location(text)
        wider = [_spot(place.country, place.region, place.city) for place in found.places]
        return any(_holds(one, spot) for one in wider for spot in self.spots) or bool(
            self.areas & {*found.areas}
        )


def agreement(one: Whereabouts, other: Whereabouts) -> Agreement:
    if one.is_blank or other.is_blank:
        return _with_blank(*sorted((one, other), key=lambda each: not each.is_blank))
    if one.names and one.names == other.names:
        # Feeds that state their country can read one text in two ways.
        return (
            Agreement.SAME if one.spots == other.spots or not (one.spots and other.spots) else Agreement.LOOSE
        )
    if one.cities and other.cities and one.cities.isdisjoint(other.cities):
        return Agreement.NONE
    if _lacks_a_name(one.unknown, other.unknown) and _lacks_a_name(other.unknown, one.unknown):
        return Agreement.NONE
    if one.spots == other.spots and (one.spots or (one.areas and one.areas == other.areas)):
        return Agreement.SAME if one.cities or one.unknown == other.unknown else Agreement.LOOSE
    return Agreement.LOOSE if _is_wider(one, other) or _is_wider(other, one) else Agreement.NONE


def _with_blank(blank: Whereabouts, other: Whereabouts) -> Agreement:
    if other.is_blank:
        return Agreement.SAME if blank.is_remote == other.is_remote else Agreement.LOOSE
    if blank.is_remote:
        return Agreement.LOOSE if other.is_remote and not other.cities else Agreement.NONE
    return Agreement.UNSTATED


def _is_wider(wide: Whereabouts, narrow: Whereabouts) -> bool:
    # Employers often offer a role both remotely in a country and at their office there. And a village that
    # the gazetteer lacks is not the city in the same region.
    is_elsewhere = (wide.is_remote and not narrow.is_remote) or _lacks_a_name(wide.unknown, narrow.names)
    if is_elsewhere and narrow.cities and not wide.cities:
        return False
    is_cut_short = bool(wide.names) and not _lacks_a_name(wide.names, narrow.names)
    return is_cut_short or any(_holds(one, other) for one in wide.spots for other in narrow.spots)


def _holds(wide: Spot, narrow: Spot) -> bool:
    return narrow[: len(wide)] == wide


def _lacks_a_name(names: frozenset[str], among: frozenset[str]) -> bool:
    return not all(any(_is_same_name(name, other) for other in among) for name in names - among)


def _is_same_name(one: str, other: str) -> bool:
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return same_numbers and fuzz.token_sort_ratio(one, other) >= _SAME_NAME_FROM


def _spot(country: str | None, region: str | None, city: str | None) -> Spot:
    parts = (country or "", region or "", city or "")
    return parts[: 3 if city else 2 if region else 1]


@lru_cache(maxsize=10_000)
def _read_text(location: str) -> tuple[frozenset[str], frozenset[str], bool]:
    names, unknown = set(), set()
    for part in _BETWEEN_NAMES.split(location):
        if name := " ".join(word for word in words_of(part) if word not in _FILLERS):
            names.add(name)
            if any(map(str.isdigit, name)) or (
                len(name) > _LONGEST_CODE and not any(read_location(part.strip()))
            ):
                unknown.add(name)
    return frozenset(names), frozenset(unknown), "remote" in location.lower()
