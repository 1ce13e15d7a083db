"""Reads one country, region or city, as a person types it into a filter or a feed puts it in a field."""

import re
from collections.abc import Collection
from functools import lru_cache

from importer.normalise.places.gazetteer import Entry, meanings
from importer.normalise.places.location import read_location
from importer.normalise.places.spelling import name_key
from importer.normalise.places.vocabulary import NICKNAMES, nicknamed

_LONGEST_NAME = 200
_REGION_CODE = re.compile(r"[A-Z]{2}-[A-Z\d]{1,3}")
_UK_NATIONS = ("england", "scotland", "wales", "northern ireland")


def country_code(text: str) -> str | None:
    """The ISO 3166-1 code for "de", "DEU", "Germany" or "Deutschland"."""
    if name_key(text[:_LONGEST_NAME]) in _UK_NATIONS:
        return "GB"
    return next((entry.country for entry in _meanings(text) if entry.kind == "country"), None)


@lru_cache(maxsize=1024)
def country_codes(text: str) -> tuple[str, ...]:
    """The countries in a field that may list several. A name can hold a comma: "Korea, Republic of"."""
    codes = [
        country_code(name)
        for part in re.split("[;|/]", text)
        for name in ([part] if country_code(part) else part.split(","))
    ]
    return tuple(dict.fromkeys(filter(None, codes)))


def region_codes(text: str, countries: Collection[str] = ()) -> tuple[str, ...]:
    """The ISO 3166-2 codes for "US-CA", "California" or "TX". A name can belong to several regions."""
    code = text.strip().upper()
    if _REGION_CODE.fullmatch(code):
        return (code,) if meanings(code) else ()
    regions = (entry for entry in _meanings(text) if entry.kind == "region")
    return tuple(
        dict.fromkeys(e.region for e in regions if e.region and (not countries or e.country in countries))
    )


def coordinates_of(text: str) -> tuple[float, float] | None:
    """The latitude and longitude of a city. None if the text names none, or could name several."""
    places = read_location(text[:_LONGEST_NAME]).places
    if len(places) != 1 or places[0].latitude is None or places[0].longitude is None:
        return None
    return places[0].latitude, places[0].longitude


def _meanings(text: str) -> tuple[Entry, ...]:
    key = name_key(text[:_LONGEST_NAME])
    names = nicknamed(key) if key in NICKNAMES else meanings(key)
    return (*meanings(key.upper()), *names)
