"""Conditions on where a job is. Each raises ValueError for a place that it does not know."""

import re
from math import asin, cos, degrees, floor, radians, sin
from typing import NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.lookups import Overlap
from django.db.models import Expression, FloatField, Func, Q, TextField
from django.db.models.lookups import LessThanOrEqual

from importer.normalise import places as gazetteer
from importer.search.conditions.logic import Check, Condition, either
from importer.search.errors import quoted, suggestion

EARTH_RADIUS_KM = 6371.0088
MOST_SQUARES = 1_000
# Such a job is somewhere in its area, and not open to all of it.
TIED_TO_A_PLACE = ("hybrid", "onsite")

_NUMBER = r"\s*([-+]?\d{1,3}(?:\.\d*)?)\s*"
_COORDINATES = re.compile(f"{_NUMBER},{_NUMBER}", re.ASCII)
# The index `listing_places` holds each listing's countries, regions, areas and one-degree squares.
_KEYS = Func("places", "areas", function="search_place_keys", output_field=ArrayField(TextField()))


class Point(NamedTuple):
    latitude: float
    longitude: float


def in_country(text: str) -> Condition:
    """Listings with a place in the country, or open to an area that holds it. An area's name works too."""
    if code := gazetteer.country_code(text):
        codes = [code]
    elif area := gazetteer.area_name(text):
        codes = sorted(gazetteer.countries_in(area))
    else:
        raise ValueError(f"{quoted(text)} is not a country. Give one code, such as DE, or one name.")
    areas = sorted({area for code in codes for area in gazetteer.areas_holding(code)})
    is_open_to_it = Q(areas__overlap=areas) & ~Q(workplace__in=TIED_TO_A_PLACE)
    return Check(_has_place("country", codes) | is_open_to_it, _has_key([*codes, *areas]))


def in_region(text: str, countries: list[str] | None = None) -> Condition:
    """A name that several regions share means all of them, unless `countries` holds some of them."""
    preferred = list(filter(None, map(gazetteer.country_code, countries or [])))
    codes = list(gazetteer.region_codes(text, preferred) or gazetteer.region_codes(text))
    if not codes:
        raise ValueError(f"{quoted(text)} is not a region. Give a code, such as US-CA, or a name.")
    return Check(_has_place("region", codes), _has_key(codes))


def in_city(text: str) -> Condition:
    """Listings in the city that the text means, however it is spelt, or in any city of just this name."""
    name = Check(_has_place("city", sorted({text, text.title()})))
    if not (found := gazetteer.coordinates_of(text)):
        return name
    point = Point(*found)
    return Check(Q(places__contains=[point._asdict()]), _has_key(_squares(point, 0)))


def open_to_area(text: str) -> Condition:
    if not (area := gazetteer.area_name(text)):
        raise ValueError(f"{quoted(text)} is not an area.{suggestion(text, gazetteer.AREA_NAMES)}")
    return Check(Q(areas__contains=[area]), _has_key([area]))


def point_of(text: str) -> Point:
    if typed := _COORDINATES.fullmatch(text):
        point = Point(*(round(float(number), 6) for number in typed.groups()))
        if abs(point.latitude) > 90 or abs(point.longitude) > 180:
            raise ValueError("A latitude lies between -90 and 90, and a longitude between -180 and 180.")
        return point
    if found := gazetteer.coordinates_of(text):
        return Point(*found)
    raise ValueError(f"{quoted(text)} is not one known city. Add its region or country, or give LAT,LON.")


def within(points: list[Point], radius_km: float) -> Condition:
    return either(
        Check(
            Q(LessThanOrEqual(distance_km(point), round(radius_km, 3))), _has_key(_squares(point, radius_km))
        )
        for point in points
    )


def distance_km(point: Point) -> Expression:
    """Along the globe to the listing's nearest place, to the metre. It is null if no place has coordinates."""
    latitude = radians(point.latitude)
    cosine = (
        f"{sin(latitude):.17f} * sin(radians(latitude)) + {cos(latitude):.17f} * cos(radians(latitude))"
        f" * cos(radians(longitude - ({point.longitude:f})))"
    )
    sql = f"""(
        SELECT round({1000 * EARTH_RADIUS_KM:f} * acos(greatest(-1, least(1, max({cosine}))))) / 1000
        FROM jsonb_to_recordset(%(expressions)s) AS place (latitude float8, longitude float8)
        HAVING count(latitude + longitude) > 0)"""
    return Func("places", template=sql, output_field=FloatField())


def _has_place(part: str, values: list[str]) -> Q:
    return Q(*(Q(places__contains=[{part: value}]) for value in values), _connector=Q.OR)


def _has_key(keys: list[str]) -> Q:
    return Q(Overlap(_KEYS, keys)) if keys else Q()


def _squares(point: Point, radius_km: float) -> list[str]:
    """The one-degree squares that the circle touches. There are none if the index would not help."""
    angle = (radius_km + 1) / EARTH_RADIUS_KM
    south, north = point.latitude - degrees(angle), point.latitude + degrees(angle)
    if south <= -90 or north >= 90:
        return []
    half_width = degrees(asin(sin(angle) / cos(radians(point.latitude))))
    rows = range(floor(south), floor(north) + 1)
    columns = range(floor(point.longitude - half_width), floor(point.longitude + half_width) + 1)
    if len(rows) * len(columns) > MOST_SQUARES:
        return []
    return [f"{row},{(column + 360) % 360}" for row in rows for column in columns]
