"""Areas: groups of countries that remote jobs are open to, such as Europe or LATAM."""

from functools import cache

from importer.normalise.places.gazetteer import countries
from importer.normalise.places.spelling import name_key

WORLDWIDE = "Worldwide"

_NORTH_AMERICA = "US CA MX"
_CENTRAL_AMERICA = "BZ CR GT HN NI PA SV"
_MIDDLE_EAST = "AE BH EG IL IQ IR JO KW LB OM PS QA SA SY TR YE"
_SOUTHEAST_ASIA = "BN ID KH LA MM MY PH SG TH TL VN"
_SOUTH_AND_EAST_ASIA = f"{_SOUTHEAST_ASIA} BD BT CN HK IN JP KR LK MN MO MV NP PK TW"
_UNION = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"

# For each area: GeoNames' continents that it covers, further countries, and its other names.
_AREAS = {
    WORLDWIDE: ("AF AN AS EU NA OC SA", "", "global, globally, world, world wide, anywhere in the world, weltweit"),
    "Europe": ("EU", "CY", "european, europa, europaweit"),
    "European Union": ("", _UNION, "eu, union europeenne, europaische union, union europea"),
    "EEA": ("", f"{_UNION} IS LI NO", "european economic area"),
    "EMEA": ("EU AF", f"{_MIDDLE_EAST} AM AZ CY GE", ""),
    "DACH": ("", "AT CH DE", ""),
    "Benelux": ("", "BE LU NL", ""),
    "Nordics": ("", "DK FI IS NO SE", "nordic, scandinavia"),
    "Baltics": ("", "EE LT LV", "baltic states"),
    "Iberia": ("", "ES PT", ""),
    "UK and Ireland": ("", "GB IE", "uki"),
    "Western Europe": ("", "AT BE CH DE ES FR GB IE IT LI LU MC NL PT", "west europe"),
    "Southern Europe": ("", "CY ES GR HR IT MT PT SI", "south europe"),
    "Northern Europe": ("", "DK EE FI GB IE IS LT LV NO SE", "north europe"),
    "Central and Eastern Europe": (
        "",
        "AL BA BG BY CZ EE HR HU LT LV MD ME MK PL RO RS SI SK UA XK",
        "cee, eastern europe, east europe",
    ),
    "Americas": ("NA SA", "", "amer, amers"),
    "North America": ("", _NORTH_AMERICA, "northern america, north american, namer, noram"),
    "Central America": ("", _CENTRAL_AMERICA, ""),
    "South America": ("SA", "", "sudamerica"),
    "LATAM": ("SA", f"{_CENTRAL_AMERICA} CU DO HT MX PR", "latin america, latinoamerica, america latina"),
    "Asia": ("AS", "", ""),
    "APAC": ("OC", _SOUTH_AND_EAST_ASIA, "asia pacific, apj, japac"),
    "Southeast Asia": ("", _SOUTHEAST_ASIA, "south east asia, asean"),
    "Oceania": ("OC", "", ""),
    "ANZ": ("", "AU NZ", "australasia"),
    "Middle East": ("", _MIDDLE_EAST, ""),
    "MENA": ("", f"{_MIDDLE_EAST} DZ LY MA TN", "middle east and north africa"),
    "Africa": ("AF", "", ""),
}  # fmt: skip

AREA_NAMES = tuple(_AREAS)
AREA_OF_KEY = {
    name_key(name): area
    for area, (_, _, others) in _AREAS.items()
    for name in (area, *others.split(","))
    if name
}
# These mean the whole world only where nothing narrows them, as "Anywhere in France" does.
ANYWHERE = {"anywhere", "everywhere", "international"}
AREA_OF_KEY |= dict.fromkeys(ANYWHERE, WORLDWIDE)


def area_name(text: str) -> str | None:
    """The area that a name such as "emea" or "Latin America" stands for."""
    return AREA_OF_KEY.get(name_key(text))


@cache
def countries_in(area: str) -> frozenset[str]:
    continents, others, _ = _AREAS.get(area, ("", "", ""))
    covered = (code for code, country in countries().items() if country.continent in continents.split())
    return frozenset((*covered, *others.split()))


def areas_holding(country: str) -> tuple[str, ...]:
    return tuple(area for area in _AREAS if country in countries_in(area))
