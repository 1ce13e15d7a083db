"""Which listings of a block are compared with each other. It is pure.

A chain of shops has one title thousands of times, and comparing each with each would never end. So a large
block is divided by place, and a large place by the size of the text.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from importer.enrich.groups.comparing import Advert

LARGEST_CIRCLE = 50

Pair = tuple[Advert, Advert]


class Circles:
    def __init__(self, members: list[Advert]) -> None:
        self._is_crowd = len(members) > LARGEST_CIRCLE
        self._members: defaultdict[object, list[Advert]] = defaultdict(list)
        for advert in members:
            for place in self._places(advert):
                self._members[place].append(advert)
                self._members[place, advert.text_size].append(advert)

    def pairs_around(self, adverts: Iterable[Advert]) -> Iterator[Pair]:
        """Every pair from two feeds in the circles that these listings are in, or have just left."""
        for circle in {circle for advert in adverts for circle in self._circles(advert)}:
            for one, other in combinations(self._members[circle], 2):
                if set(one.sources).isdisjoint(other.sources):
                    yield (one, other) if one.id < other.id else (other, one)

    def holds(self, one: Advert, other: Advert) -> bool:
        return not set(self._circles(one)).isdisjoint(self._circles(other))

    def _circles(self, advert: Advert) -> Iterator[object]:
        for place in self._places(advert):
            for circle in (place, (place, advert.text_size)):
                if len(self._members[circle]) <= LARGEST_CIRCLE:
                    yield circle
                    break

    def _places(self, advert: Advert) -> list[object]:
        if not self._is_crowd:
            return [None]
        where = advert.whereabouts
        return [*(where.cities or where.spots), where.names]
