"""Cleans the values of a correction, and refuses those that no listing can have."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from importer.errors import BadItem
from importer.fields import FIELDS_BY_NAME, Field, Kind, ListingFields, Place
from importer.listings.derivation import Row
from importer.listings.models import Listing
from importer.normalise.inference import infer
from importer.normalise.pay.money import currency
from importer.normalise.stated import CLOCK_ALLOWANCE, read_names
from importer.reading.raw import RawListing
from importer.reading.text.description import clean_description
from importer.reading.text.links import clean_link
from importer.reading.text.plain import one_line


def clean(name: str, value: Any, now: datetime) -> Any:
    """The value as it is stored. Raises ValidationError, by field."""
    field = FIELDS_BY_NAME.get(name)
    if field is None or not field.correctable:
        raise ValidationError(f"The field {name} cannot be corrected.")
    try:
        return _possible(field, _typed(field, value), now)
    except BadItem as error:
        raise ValidationError({name: str(error)}) from None
    except ValidationError as error:
        raise ValidationError({name: error}) from None


def check_together(listing: Row, corrected: Collection[str]) -> None:
    least, most = listing["salary_min"], listing["salary_max"]
    blamed = [name for name in ("salary_min", "salary_max") if name in corrected]
    if blamed and least is not None and most is not None and least > most:
        raise ValidationError({blamed[0]: f"The minimum ({least:,}) is above the maximum ({most:,})."})


def _typed(field: Field, value: Any) -> Any:
    if field.kind is Kind.NAMES:
        return read_names(value if isinstance(value, str) else ",".join(map(str, value or ())))
    if field.kind is Kind.PLACES:
        return _places(value or [])
    if isinstance(value, str):
        value = clean_description(value, "") if field.kind is Kind.HTML else one_line(value.strip()) or None
    if field.kind is Kind.LINK and value and not (value := clean_link(value)):
        raise ValidationError("A link starts with http:// or https://.")
    column = cast("models.Field[Any, Any]", Listing._meta.get_field(field.name))
    value = column.clean(value, None)
    return timezone.make_aware(value) if isinstance(value, datetime) and timezone.is_naive(value) else value


def _possible(field: Field, value: Any, now: datetime) -> Any:
    if value is None:
        return None
    if field.kind is Kind.AMOUNT and value <= 0:
        raise ValidationError("An amount is above zero. Leave it empty if it is not known.")
    if field.name == "posted_date" and value > now + CLOCK_ALLOWANCE:
        raise ValidationError("A posting date cannot be in the future.")
    if field.name == "salary_currency" and not (value := currency(value.upper())):
        raise ValidationError("A currency is given by its three-letter code, such as USD or EUR.")
    return value


def _places(value: Any) -> list[Place]:
    """From places as a listing has them, or from a text such as "London; Berlin"."""
    if isinstance(value, str):
        listing = ListingFields("", "", location=one_line(value))
        infer(listing, RawListing(), None, ())
        if not listing.places:
            raise ValidationError('No place is known by that name. Add its country, as in "Paris, France".')
        return listing.places
    from pydantic import TypeAdapter
    from pydantic import ValidationError as WrongShape

    try:
        places = TypeAdapter(list[Place]).validate_python(
            [dict.fromkeys(Place.__annotations__) | p for p in value]
        )
    except (WrongShape, TypeError):
        raise ValidationError(f"Each place is an object with {', '.join(Place.__annotations__)}.") from None
    return places
