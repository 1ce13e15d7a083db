"""Deletes the tombstones that no follower needs any more."""

from datetime import datetime

from django.db.models import Max

from importer.listings.followers.registry import all_followers
from importer.listings.models import Tombstone


def prune_tombstones(before: datetime, through: int) -> int:
    """Delete old tombstones up to the sequence number `through`. Returns the highest deleted, or 0."""
    followers = all_followers()
    through = min([through, *(follower.cursor() for follower in followers if follower.is_on)])
    old = Tombstone.objects.filter(sequence__lte=through, removed_at__lt=before)
    highest: int = old.aggregate(highest=Max("sequence", default=0))["highest"]
    for follower in followers:
        # One that is off may stay so for ever. Instead of waiting for it, have it start again.
        if not follower.is_on and 0 < follower.cursor() < highest:
            follower.rebuild()
    old.delete()
    return highest
