"""Compares listings with their candidates. It only reads, so imports go on meanwhile."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import Func, IntegerField

from importer.enrich.groups import comparing
from importer.enrich.groups.candidates import Block
from importer.enrich.groups.circles import Circles, Pair
from importer.enrich.groups.comparing import Advert, Verdict
from importer.enrich.groups.texts import Text
from importer.enrich.models import Evidence, Match
from importer.listings.models import Listing

_PAIRS_AT_ONCE = 500
_COLUMNS = [field.name for field in dataclasses.fields(Advert)]
# PostgreSQL knows this without reading the description itself.
TEXT_SIZE = Func(
    "description", template="coalesce(octet_length(%(expressions)s), 0)", output_field=IntegerField()
)


class Revision(NamedTuple):
    new: list[Match]
    # The matches of unchanged listings that are no longer compared, since their block has grown.
    outgrown: list[int]


def revise(blocks: list[Block], changed: Collection[str]) -> Revision:
    """What the blocks' matches lack once those of the changed listings are deleted."""
    ids = {pk for block in blocks for pk in (*block.members, *block.changed)}
    rows = Listing.objects.filter(pk__in=ids).annotate(text_size=TEXT_SIZE).values_list(*_COLUMNS)
    adverts = {row[0]: Advert(*row) for row in rows}
    kept = _kept_matches(ids.difference(changed), changed)
    posted: set[Pair] = set()
    titled: dict[Pair, None] = {}  # In the order of the blocks, so that a text is seldom read twice.
    outgrown = []
    for block in blocks:
        members = {pk: adverts[pk] for pk in block.members if pk in adverts}
        circles = Circles(list(members.values()))
        for one, other in circles.pairs_around(adverts[pk] for pk in block.changed if pk in adverts):
            if other.id not in kept[block.is_posting, one.id]:
                if block.is_posting:
                    posted.add((one, other))
                elif not (one.posting and one.posting == other.posting):
                    titled[one, other] = None
        outgrown += [
            match
            for first in members
            for second, match in kept[block.is_posting, first].items()
            if second in members and not circles.holds(members[first], members[second])
        ]
    new = [_match(pair, verdict) for pair in posted if (verdict := comparing.by_posting(*pair))]
    alike = [pair for pair in titled if comparing.headlines_agree(*pair)]
    for start in range(0, len(alike), _PAIRS_AT_ONCE):
        new += _by_text(alike[start : start + _PAIRS_AT_ONCE])
    return Revision(new, outgrown)


def _kept_matches(ids: set[str], changed: Collection[str]) -> dict[tuple[bool, str], dict[str, int]]:
    """The keys of matches: by whether a posting is the evidence, by the first listing, and by the second."""
    kept: dict[tuple[bool, str], dict[str, int]] = defaultdict(dict)
    stored = Match.objects.filter(first__in=ids).exclude(evidence=Evidence.JOINED)
    for pk, first, second, evidence in stored.values_list("pk", "first", "second", "evidence"):
        if second not in changed:
            kept[evidence == Evidence.POSTING, first][second] = pk
    return kept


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
