"""The index of place names. `indexing` makes it from GeoNames, ISO 3166 and CLDR.

It is sorted text with a line for each meaning of a name, and it is searched as bytes. As Python objects it
would take seconds to load and hundreds of megabytes. The text is stored in parts, each named by its first
key in hexadecimal, and a part is unpacked only when a name in it is first looked up.
"""

import json
from bisect import bisect_right
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import ZipFile

NAMES_FILE = Path(__file__).parent / "data" / "names.zip"
COUNTRIES_FILE = Path(__file__).parent / "data" / "countries.json"

# A district, such as a county, lies between a city and a region. Only the region around it is kept.
Kind = Literal["country", "region", "district", "city"]


class Entry(NamedTuple):
    """One meaning of a name."""

    kind: Kind
    country: str
    region: str | None
    # How likely a location is to mean this place. Only its ratio to a namesake's fame has a meaning.
    fame: float
    population: int = 0
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Country(NamedTuple):
    continent: str
    currency: str | None


@cache
def countries() -> dict[str, Country]:
    """By ISO 3166-1 alpha-2 code."""
    return {code: Country(*facts) for code, facts in json.loads(COUNTRIES_FILE.read_bytes()).items()}


@lru_cache(maxsize=4096)
def meanings(key: str) -> tuple[Entry, ...]:
    """What a name can mean, the most famous first. The key is a `name_key`, or a code in upper case."""
    text = _part(_part_number(key))
    wanted = f"\n{key}\t".encode()
    start = text.find(wanted)
    entries = []
    while start >= 0 and text.startswith(wanted, start):
        end = text.index(b"\n", start + 1)
        entries.append(_entry(*text[start + 1 : end].decode().split("\t")))
        start = end
    return tuple(sorted(entries, key=lambda entry: -entry.fame))


def begins_longer_name(key: str) -> bool:
    """True for "san" and "salt lake"."""
    prefix = f"{key} ".encode()
    number, first_keys = _part_number(f"{key} "), _index()[1]
    # Such names may begin only with the next part.
    return b"\n" + prefix in _part(number) or any(
        k.startswith(prefix) for k in first_keys[number + 1 : number + 2]
    )


def _part_number(key: str) -> int:
    return max(bisect_right(_index()[1], key.encode()) - 1, 0)


@cache
def _part(number: int) -> bytes:
    archive, first_keys = _index()
    return archive.read(first_keys[number].hex())


@cache
def _index() -> tuple[ZipFile, list[bytes]]:
    archive = ZipFile(BytesIO(NAMES_FILE.read_bytes()))
    return archive, [bytes.fromhex(name) for name in archive.namelist()]


def _entry(key: str, kind: str, country: str, region: str, fame: str, *city: str) -> Entry:
    # A line leaves out what can be worked out, and holds the fame as a logarithm, to compress well.
    common = (country, f"{country}-{region}" if region else None, 2 ** (int(fame) / 4))
    if not city:
        return Entry(kind, *common)  # type: ignore[arg-type]
    population, name, latitude, longitude = city
    return Entry("city", *common, int(population), name or key.title(), float(latitude), float(longitude))
