"""Works out the fields that follow from the others: places, workplace, seniority and pay.

A correction beats a feed's own field, and that beats what is read from text. What is unsure stays None.
"""

from collections.abc import Collection

from importer.fields import ListingFields
from importer.normalise.employment import is_remote
from importer.normalise.pay.listing import settle_pay
from importer.normalise.places import country_codes, read_location
from importer.normalise.prose import Prose
from importer.normalise.seniority import seniority_in_title, seniority_named
from importer.normalise.workplace import (
    workplace_in_description,
    workplace_in_location,
    workplace_in_title,
    workplace_named,
)
from importer.reading.raw import RawListing

_LONGEST_COUNTRY_LIST = 4000


def infer(
    fields: ListingFields, raw: RawListing, default_country: str | None, corrected: Collection[str]
) -> None:
    """Fill in `fields`, and leave alone those named in `corrected`.

    `raw` is empty for a listing whose feed's text was never kept.
    """
    prose = Prose(fields.description) if fields.description else None
    _settle_places(fields, raw, default_country, corrected)
    _settle_workplace(fields, raw, prose, corrected)
    if "seniority" not in corrected:
        fields.seniority = _seniority(fields, raw)
    settle_pay(fields, raw, prose, _only_country(fields, default_country), corrected)


def _settle_places(
    fields: ListingFields, raw: RawListing, default_country: str | None, corrected: Collection[str]
) -> None:
    # The feed's country belongs to the feed's location, not to one that an operator typed.
    stated = () if "location" in corrected else country_codes(raw.country[:_LONGEST_COUNTRY_LIST])
    location = read_location(fields.location or "", stated, default_country)
    if "places" not in corrected:
        fields.places = [
            {"country": country, "region": region, "city": city, "latitude": latitude, "longitude": longitude}
            for country, region, city, latitude, longitude in location.places
        ]
    fields.areas = list(location.areas)


def _only_country(fields: ListingFields, default_country: str | None) -> str | None:
    if fields.areas:
        return None
    countries = {place["country"] for place in fields.places} or {default_country}
    return countries.pop() if len(countries) == 1 else None


def _settle_workplace(
    fields: ListingFields, raw: RawListing, prose: Prose | None, corrected: Collection[str]
) -> None:
    """`remote` and `workplace` always agree, unless an operator has corrected both."""
    if "workplace" not in corrected:
        remote = fields.remote if "remote" in corrected else _remote_by_feed(fields, raw, corrected)
        stated = workplace_named(raw.workplace) or workplace_named(raw.remote)
        if stated and ("remote" not in corrected or _agree(stated, remote)):
            fields.workplace = stated
        elif remote:
            fields.workplace = "remote"
        else:
            read = _workplace_in_text(fields, raw, prose)
            fields.workplace = read if _agree(read, remote) else None
        if "remote" not in corrected:
            fields.remote = remote
    if fields.workplace and "remote" not in corrected:
        fields.remote = fields.workplace == "remote"


def _agree(workplace: str | None, remote: bool | None) -> bool:
    return remote is None or remote == (workplace == "remote")


def _remote_by_feed(fields: ListingFields, raw: RawListing, corrected: Collection[str]) -> bool | None:
    """What the feed's own flag says, without what the location added to it."""
    if raw.title:
        return is_remote(raw.remote, "")
    # Only the outcome was kept. It may have come from a location that was wrong, or that was misread.
    location = (fields.location or "").lower()
    is_doubtful = "location" in corrected or ("remote" in location and not workplace_in_location(location))
    return None if fields.remote and is_doubtful else fields.remote


def _workplace_in_text(fields: ListingFields, raw: RawListing, prose: Prose | None) -> str | None:
    return (
        workplace_in_location(f"{fields.location or ''}; {raw.job_type[:100]}")
        or workplace_in_title(fields.title)
        or (workplace_in_description(prose) if prose else None)
    )


def _seniority(fields: ListingFields, raw: RawListing) -> str | None:
    by_job_type = "intern" if fields.job_type == "Internship" else None
    return seniority_named(raw.seniority) or seniority_in_title(fields.title) or by_job_type
