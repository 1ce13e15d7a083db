"""An operator's changes to listings. Imports never undo them, and every reader sees the result."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models.functions import Now
from django.utils import timezone

from importer.fields import FIELDS
from importer.listings import checks
from importer.listings.derivation import derive
from importer.listings.models import NEXT_SEQUENCE, Listing
from importer.listings.store import drafts, saving
from importer.listings.store.lock import announce_changes, listings_lock

CORRECTABLE = tuple(field.name for field in FIELDS if field.correctable)


def set_hidden(listing_ids: Iterable[str], hidden: bool, *, by: str = "", at: datetime | None = None) -> int:
    """Returns how many listings that changed."""
    with listings_lock():
        announce_changes()
        listings = Listing.objects.filter(pk__in=listing_ids).exclude(hidden=hidden)
        when, who = (at or timezone.now(), by) if hidden else (None, "")
        return listings.update(
            hidden=hidden, hidden_at=when, hidden_by=who, sequence=NEXT_SEQUENCE, updated_at=Now()
        )


def correct(listing_id: str, values: Mapping[str, Any]) -> None:
    """Override fields, and derive the rest again. Raises ValidationError, by field, for an impossible value."""
    now = timezone.now()
    cleaned = {name: checks.clean(name, value, now) for name, value in values.items()}
    with listings_lock():
        listing = _load(listing_id)
        # A new salary text brings amounts of its own. Otherwise those that the operator sees must fit.
        shown = (
            derive(listing.copies, listing.corrections | cleaned, now)
            if "salary" in cleaned
            else listing.stored
        )
        checks.check_together(shown | cleaned, cleaned.keys())
        listing.corrections |= cleaned
        saving.save([listing], now)


def revert(listing_id: str, names: Iterable[str]) -> None:
    """Drop the corrections of these fields, so that they show what the feed says."""
    with listings_lock():
        listing = _load(listing_id)
        for name in names:
            listing.corrections.pop(name, None)
        saving.save([listing], timezone.now())


def _load(listing_id: str) -> drafts.Draft:
    try:
        return drafts.load([listing_id])[listing_id]
    except KeyError:
        raise Listing.DoesNotExist(listing_id) from None
