"""Compares listings with their candidates. It only reads, so imports go on meanwhile."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Func, IntegerField

from importer.enrich.groups import comparing
from importer.enrich.groups.candidates import Block
from importer.enrich.groups.comparing import Advert, Verdict
from importer.enrich.groups.texts import Text
from importer.enrich.models import Match
from importer.listings.models import Listing

# No listing is compared with more candidates than this, which keeps its cost flat.
MOST_CANDIDATES = 50
_PAIRS_AT_ONCE = 200

_COLUMNS = [field.name for field in dataclasses.fields(Advert)]
# PostgreSQL knows this without reading the description itself.
TEXT_SIZE = Func(
    "description", template="coalesce(octet_length(%(expressions)s), 0)", output_field=IntegerField()
)

Pair = tuple[Advert, Advert]


def matches_in(blocks: list[Block]) -> list[Match]:
    ids = {pk for block in blocks for side in block for pk in side}
    rows = Listing.objects.filter(pk__in=ids).annotate(text_size=TEXT_SIZE).values_list(*_COLUMNS)
    adverts = {row[0]: Advert(*row) for row in rows}
    pairs: dict[Pair, None] = {}
    for block in blocks:
        changed, candidates = ([adverts[pk] for pk in side if pk in adverts] for side in block)
        pairs |= dict.fromkeys(_pairs(changed, candidates))
    found, alike = [], []
    for pair in pairs:
        if verdict := comparing.by_posting(*pair):
            found.append(_match(pair, verdict))
        elif comparing.headlines_agree(*pair):
            alike.append(pair)
    for start in range(0, len(alike), _PAIRS_AT_ONCE):
        found += _by_text(alike[start : start + _PAIRS_AT_ONCE])
    return found


def _pairs(changed: list[Advert], candidates: list[Advert]) -> Iterator[Pair]:
    crowd = _Crowd(candidates) if len(candidates) > MOST_CANDIDATES else None
    for advert in changed:
        for other in crowd.nearest(advert) if crowd else candidates:
            if set(advert.sources).isdisjoint(other.sources):
                yield (advert, other) if advert.id < other.id else (other, advert)


class _Crowd:
    """Very many listings with one title, as a chain of shops has. They are told apart by place, then by size."""

    def __init__(self, adverts: list[Advert]) -> None:
        self._index: defaultdict[object, list[Advert]] = defaultdict(list)
        for advert in adverts:
            for place in self._places(advert):
                self._index[place].append(advert)
                self._index[place, advert.text_size].append(advert)

    def nearest(self, advert: Advert) -> Iterator[Advert]:
        for place in self._places(advert):
            choices = (self._index[place], self._index[place, advert.text_size])
            yield from next((choice for choice in choices if len(choice) <= MOST_CANDIDATES), ())

    @staticmethod
    def _places(advert: Advert) -> list[object]:
        where = advert.whereabouts
        return [*where.cities, where.names]


def _by_text(pairs: list[Pair]) -> Iterator[Match]:
    listings = Listing.objects.filter(pk__in={advert.id for pair in pairs for advert in pair})
    texts = {pk: Text(description) for pk, description in listings.values_list("pk", "description")}
    none = Text(None)
    for one, other in pairs:
        # A listing may have been removed meanwhile. Its tombstone then takes its matches away.
        if verdict := comparing.by_advert(one, other, texts.get(one.id, none), texts.get(other.id, none)):
            yield _match((one, other), verdict)


def _match(pair: Pair, verdict: Verdict) -> Match:
    return Match(first=pair[0].id, second=pair[1].id, **verdict._asdict())
