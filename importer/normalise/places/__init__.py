"""Where a job is: its places and areas, read offline from its location. Start reading at `location`."""

from importer.normalise.places.areas import AREA_NAMES, area_name, areas_holding, countries_in
from importer.normalise.places.location import Location, Place, read_location
from importer.normalise.places.lookup import coordinates_of, country_code, country_codes, region_codes

__all__ = [
    "AREA_NAMES",
    "Location",
    "Place",
    "area_name",
    "areas_holding",
    "coordinates_of",
    "countries_in",
    "country_code",
    "country_codes",
    "read_location",
    "region_codes",
]
