"""The index of place names. `indexing` makes it from GeoNames, ISO 3166 and CLDR.

It is one sorted text with a line for each meaning of a name, and it is searched as bytes. As Python objects
it would take seconds to load and hundreds of megabytes.
"""

import json
import lzma
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

NAMES_FILE = Path(__file__).parent / "data" / "names.xz"
COUNTRIES_FILE = Path(__file__).parent / "data" / "countries.json"
_BLOCK_BYTES = 2048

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
    text, start, end = _block(key)
    wanted = f"\n{key}\t".encode()
    start = text.find(wanted, start, end + len(wanted))
    entries = []
    while start >= 0 and text.startswith(wanted, start):
        end = text.index(b"\n", start + 1)
        entries.append(_entry(*text[start + 1 : end].decode().split("\t")))
        start = end
    return tuple(sorted(entries, key=lambda entry: -entry.fame))


def begins_longer_name(key: str) -> bool:
    """True for "san" and "salt lake"."""
    text, start, end = _block(f"{key} ")
    wanted = f"\n{key} ".encode()
    return text.find(wanted, start, end + len(wanted)) >= 0


def _block(key: str) -> tuple[bytes, int, int]:
    """The index, and the offsets between which the first line with this key would begin."""
    text, offsets, first_keys = _index()
    number = max(bisect_left(first_keys, key.encode()), 1)
    return text, offsets[number - 1], offsets[number]


@cache
def _index() -> tuple[bytes, list[int], list[bytes]]:
    text = lzma.decompress(NAMES_FILE.read_bytes())
    offsets = [text.rindex(b"\n", 0, near + 1) for near in range(0, len(text) - 1, _BLOCK_BYTES)]
    first_keys = [text[offset + 1 : text.index(b"\t", offset)] for offset in offsets]
    return text, [*offsets, len(text)], first_keys


def _entry(key: str, kind: str, country: str, region: str, fame: str, *city: str) -> Entry:
    # A line leaves out what can be worked out, and holds the fame as a logarithm, to compress well.
    common = (country, f"{country}-{region}" if region else None, 2 ** (int(fame) / 4))
    if not city:
        return Entry(kind, *common)  # type: ignore[arg-type]
    population, name, latitude, longitude = city
    return Entry("city", *common, int(population), name or key.title(), float(latitude), float(longitude))
