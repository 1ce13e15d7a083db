"""A listing as a schema.org JobPosting, and what Google's job search requires of one."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from importer.fields import Place
from importer.listings.models import Listing
from importer.normalise.places import countries_in
from importer.publish import regions
from importer.search.selection import Selection
from scheduler.process.console import json_value

_EMPLOYMENT_TYPES = {
    "Full-time": "FULL_TIME",
    "Part-time": "PART_TIME",
    "Contract": "CONTRACTOR",
    "Temporary": "TEMPORARY",
    "Internship": "INTERN",
    "Volunteer": "VOLUNTEER",
    "Other": "OTHER",
}
# With these escaped, no text can end a <script> element or open a comment in it.
_ESCAPES = {code: f"\\u{code:04x}" for code in map(ord, "<>&\u2028\u2029")}


class Requirement(NamedTuple):
    name: str  # Of the JobPosting's property.
    in_words: str
    unmet_where: str  # Selects the listings that lack it.


# Google requires a title too, which every listing has.
REQUIREMENTS = (
    Requirement("datePosted", "the date of posting", "NOT postedDate:*"),
    Requirement("description", "a description", "NOT description:*"),
    Requirement("hiringOrganization", "a company", "NOT company:*"),
    Requirement("jobLocation", "the country of the work", "NOT workplace:remote AND NOT country:*"),
    Requirement(
        "applicantLocationRequirements",
        "the countries that remote work is open to",
        "workplace:remote AND NOT country:* AND NOT areas:*",
    ),
)


class Shortfall(NamedTuple):
    total: int
    complete: int
    lacking: dict[Requirement, int]  # Only those that some listing lacks.


def shortfall(listings: QuerySet[Listing]) -> Shortfall:
    """How many of the listings lack each thing that Google requires."""
    unmet = {each: Selection.of(where=each.unmet_where).condition.test() for each in REQUIREMENTS}
    counts = listings.order_by().aggregate(
        total=Count("*"),
        short=Count("pk", filter=Q(*unmet.values(), _connector=Q.OR)),
        **{each.name: Count("pk", filter=test) for each, test in unmet.items()},
    )
    lacking = {each: counts[each.name] for each in REQUIREMENTS if counts[each.name]}
    return Shortfall(counts["total"], counts["total"] - counts["short"], lacking)


def lacks(listing: Listing) -> list[Requirement]:
    posting = job_posting(listing.as_json())
    spared = "jobLocation" if "jobLocationType" in posting else "applicantLocationRequirements"
    return [each for each in REQUIREMENTS if each.name not in posting and each.name != spared]


def as_script(posting: Mapping[str, Any], indent: int | None = None) -> str:
    """JSON that can stand inside a <script> element as it is."""
    return json.dumps(posting, default=json_value, ensure_ascii=False, indent=indent).translate(_ESCAPES)


def job_posting(record: Mapping[str, Any]) -> dict[str, Any]:
    """From the API's or a channel's form of a listing. What the listing does not say is left out."""
    places = [place for place in record["places"] if place["country"]]
    is_remote = record["workplace"] == "remote"
    # Google reads a remote job's place as an office that one may also work in, which a country is not.
    offices = [place for place in places if place["city"] or not is_remote]
    ends = [record["expiresAt"], None if record["isActive"] else record["updatedAt"]]
    company = record["company"]
    posting = _thing(
        "JobPosting",
        title=record["title"],
        description=record["description"],
        identifier=_thing("PropertyValue", name=company, value=record["externalId"] or record["_id"]),
        url=record.get("pageUrl") or record["link"],
        datePosted=record["postedDate"],
        validThrough=min(filter(None, ends), default=None),
        employmentType=_EMPLOYMENT_TYPES.get(record["jobType"]),
        hiringOrganization=company and _thing("Organization", name=company, logo=record["companyLogo"]),
        jobLocation=[_place(place, record["postalCode"] if len(places) == 1 else None) for place in offices],
        jobLocationType="TELECOMMUTE" if is_remote else None,
        applicantLocationRequirements=_open_to(places, record["areas"]) if is_remote else None,
        baseSalary=_salary(record),
        occupationalCategory=record["category"],
        skills=record["tags"],
    )
    return {"@context": "https://schema.org/", **posting}


def _thing(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}


def _place(place: Place, postal_code: str | None) -> dict[str, Any]:
    address = _thing(
        "PostalAddress",
        addressLocality=place["city"],
        addressRegion=regions.in_address(place["region"]),
        postalCode=postal_code,
        addressCountry=place["country"],
    )
    return _thing("Place", address=address)


def _open_to(places: list[Place], areas: list[str]) -> list[dict[str, Any]]:
    """Google knows countries and states, so an area such as Europe is given as its countries."""
    states = {
        f"{region}, {place['country']}": place
        for place in places
        if not place["city"] and (region := regions.in_address(place["region"]))
    }
    whole = {str(place["country"]) for place in places if place not in states.values()}
    countries = sorted(whole.union(*map(countries_in, areas)))
    return [*(_thing("Country", name=code) for code in countries), *(_thing("State", name=s) for s in states)]


def _salary(record: Mapping[str, Any]) -> dict[str, Any] | None:
    """An amount without its currency and its period would mislead."""
    least, most, period = record["salaryMin"], record["salaryMax"], record["salaryPeriod"]
    if not ((least or most) and record["salaryCurrency"] and period):
        return None
    amounts = {"value": least} if least == most else {"minValue": least, "maxValue": most}
    value = _thing("QuantitativeValue", **amounts, unitText=period.upper())
    return _thing("MonetaryAmount", currency=record["salaryCurrency"], value=value)
