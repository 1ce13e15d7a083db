"""An operator's changes to listings. Imports never undo them, and every reader sees the result."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Now

from importer.fields import WIRE_NAMES
from importer.listings.models import NEXT_SEQUENCE, Listing
from importer.listings.store.lock import announce_changes, listings_lock
from importer.reading.text.description import clean_description
from importer.reading.text.links import clean_link
from importer.reading.text.plain import one_line

# The ids are the publisher's, and each feed's own expiry date decides when its copy closes.
CORRECTABLE = tuple(name for name in WIRE_NAMES if name not in ("source_id", "external_id", "expires_at"))


def set_hidden(listing_ids: Iterable[str], hidden: bool) -> int:
    with listings_lock():
        return _write(Listing.objects.filter(pk__in=listing_ids).exclude(hidden=hidden), hidden=hidden)


def correct(listing_id: str, values: Mapping[str, Any]) -> None:
    """Override fields. Raises ValidationError, by field, for a value that a listing cannot have."""
    cleaned = {name: _clean(name, value) for name, value in values.items()}
    with listings_lock():
        listing = Listing.objects.get(pk=listing_id)
        from_feed = {name: _as_json(getattr(listing, name)) for name in cleaned} | listing.feed_values
        _write(Listing.objects.filter(pk=listing_id), **cleaned, feed_values=from_feed)


def revert(listing_id: str, names: Iterable[str]) -> None:
    """Drop the corrections of these fields, so that they show what the feed says."""
    with listings_lock():
        from_feed = Listing.objects.get(pk=listing_id).feed_values
        restored = {name: _field(name).to_python(from_feed.pop(name)) for name in set(names) & set(from_feed)}
        _write(Listing.objects.filter(pk=listing_id), **restored, feed_values=from_feed)


def _write(listings: models.QuerySet[Listing], **values: Any) -> int:
    announce_changes()
    return listings.update(**values, sequence=NEXT_SEQUENCE, updated_at=Now())


def _clean(name: str, value: Any) -> Any:
    if name not in CORRECTABLE:
        raise ValidationError(f"The field {name} cannot be corrected.")
    if isinstance(value, str):
        value = clean_description(value, "") if name == "description" else one_line(value.strip()) or None
    try:
        if name == "link" and value and not (value := clean_link(value)):
            raise ValidationError("A link starts with http:// or https://.")
        return _field(name).clean(value, None)
    except ValidationError as error:
        raise ValidationError({name: error}) from None


def _field(name: str) -> "models.Field[Any, Any]":
    return cast("models.Field[Any, Any]", Listing._meta.get_field(name))


def _as_json(value: object) -> object:
    return value if isinstance(value, bool | None) else str(value)
