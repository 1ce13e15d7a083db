"""Brings the matches and the groups up to date with a batch of changes.

The follower's row is locked first, and the listings' lock second. Nothing may take them the other way round.
"""

from importer.enrich.groups.candidates import Block, blocks_of
from importer.enrich.models import Match, OwnChange
from importer.listings.changes import Changes
from importer.listings.models import Listing
from importer.listings.store.lock import listings_lock
from scheduler.store.sql import fetch

_INVOLVED = """
    WITH changed AS (SELECT string_to_array(%(ids)s, ',') COLLATE "C" AS ids)
    SELECT first FROM enrich_match WHERE first = ANY((SELECT ids FROM changed)::text[])
    UNION SELECT second FROM enrich_match WHERE second = ANY((SELECT ids FROM changed)::text[])
    UNION SELECT listing_id FROM enrich_decision JOIN feeds_copy AS copy ON copy.id IN (first_id, second_id)
        WHERE listing_id = ANY((SELECT ids FROM changed)::text[])"""


def handle(changes: Changes) -> None:
    handled = OwnChange.objects.filter(sequence__lte=changes.cursor)
    if own := set(handled.values_list("sequence", flat=True)):
        handled.delete()
    listings = [listing for listing in changes.listings if listing.sequence not in own]
    blocks = blocks_of(listings)
    ids = {pk for block in blocks for pk in block.changed}
    ids |= _involved([*(listing.pk for listing in listings), *changes.removed_ids])
    # Most listings have no candidate and never had one. They cost no comparison, no lock and no write.
    if ids:
        _match_again(ids, blocks, changes.cursor)


def _involved(ids: list[str]) -> set[str]:
    """Those of the listings that have a match, or that an operator has split or joined."""
    return {pk for (pk,) in fetch(_INVOLVED, ids=",".join(ids))}


def _match_again(ids: set[str], blocks: list[Block], cursor: int) -> None:
    # An import that finds no candidate does not pay for loading these.
    from importer.enrich.groups import matching, regrouping

    # A listing that changes while it is compared gets a later sequence number, and is compared again.
    found, outgrown = matching.revise(blocks, ids)
    with listings_lock():
        old = regrouping.matches_of(ids) | Match.objects.filter(pk__in=outgrown)
        partners = {pk for pair in old.values_list("first", "second") for pk in pair}
        if partners:
            old.delete()
        new = Match.objects.bulk_create([*found, *regrouping.joins_of(ids)])
        changed = regrouping.regroup(partners | {pk for match in new for pk in (match.first, match.second)})
        # One that was changed by someone else since this batch was read must still be examined.
        examined = Listing.objects.filter(
            pk__in=[pk for pk, sequence in changed.items() if sequence <= cursor]
        )
        OwnChange.objects.bulk_create(map(OwnChange, examined.values_list("sequence", flat=True)))
