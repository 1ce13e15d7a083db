"""Values that each employer chooses and labels itself, such as "Job Locations" or "Posting Details : City"."""

import re
from collections.abc import Iterable

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.values import job_type_among, places, slashed_date

_WAY_OF_WORKING = re.compile(r"(?:fully )?remote|hybrid|on.?site", re.IGNORECASE)


def read_labelled(pairs: Iterable[tuple[str, str]]) -> RawListing:
    """The fields that these labels and values state. A label that is not understood is left out."""
    # A label may open with the name of its group, which says nothing of the value.
    values = [
        (label.rstrip(": ").rpartition(":")[2].strip(" *").lower(), value) for label, value in pairs if value
    ]

    def under(pattern: str) -> list[str]:
        return [value for label, value in values if re.fullmatch(pattern, label)]

    def first(pattern: str) -> str:
        return next(iter(under(pattern)), "")

    city, country = first(r"(?:\w+ )?city"), first(r"(?:\w+ )?country(?:\W.*)?")
    address = joined(city, first(r"(?:\w+ )?(?:state|province)(?:/\w+)?"), country)
    # "Work Location" holds a place at one employer, and "Hybrid" at the next.
    sites = under(r"(?:\w+ ){0,2}locations?(?:\(s\))?")
    named = places(
        site.strip() for text in sites for site in text.split("|") if not _WAY_OF_WORKING.fullmatch(text)
    )
    ways = (way for way in [*under(r"work.*|location .*|remote.*"), *sites] if _WAY_OF_WORKING.fullmatch(way))
    way = next(ways, "")
    # Only the American way of writing a time shows which number of the date is the month.
    posted = re.fullmatch(r"([\d/]+) [\d:]+ [AP]M", first("posted date"))
    return RawListing(
        company=first("company"),
        location=address if city else named or address,
        country=country,
        job_type=first("(?:position|employment) type") or job_type_among(value for _, value in values),
        category=first("(?:job )?(?:category|area|function)|department"),
        salary=first(r"(?:\w+ )?(?:salary|pay|compensation)(?: range)?"),
        posted_date=slashed_date(posted[1], day_first=False) if posted else "",
        remote=way or first("remote"),
        workplace=way,
    )
