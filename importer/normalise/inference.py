"""Works out the fields that follow from the others."""

from collections.abc import Collection

from importer.fields import ListingFields
from importer.reading.raw import RawListing


def infer(
    fields: ListingFields, raw: RawListing, default_country: str | None, corrected: Collection[str]
) -> None:
    """Fill in `fields`, and leave alone those named in `corrected`."""
    if fields.salary_min or fields.salary_max:
        fields.salary_origin = "correction" if {"salary_min", "salary_max"} & set(corrected) else "feed"
