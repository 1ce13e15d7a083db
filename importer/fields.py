"""The one model that every format is adapted to."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from scheduler.process.console import json_value

JOB_TYPES = ("Full-time", "Part-time", "Contract", "Temporary", "Internship", "Volunteer", "Other")
SALARY_PERIODS = ("hour", "day", "week", "month", "year")


@dataclass(slots=True)
class ListingFields:
    """What a feed says of one listing, clean and safe to store. What it does not say is None."""

    source_id: str
    title: str
    external_id: str | None = None
    description: str | None = None
    company: str | None = None
    location: str | None = None
    job_type: str | None = None
    category: str | None = None
    salary: str | None = None
    salary_min: Decimal | None = None
    salary_max: Decimal | None = None
    salary_currency: str | None = None
    salary_period: str | None = None
    remote: bool | None = None
    link: str | None = None
    posted_date: datetime | None = None
    expires_at: datetime | None = None


WIRE_NAMES = {
    "title": "title",
    "description": "description",
    "company": "company",
    "location": "location",
    "job_type": "jobType",
    "category": "category",
    "salary": "salary",
    "salary_min": "salaryMin",
    "salary_max": "salaryMax",
    "salary_currency": "salaryCurrency",
    "salary_period": "salaryPeriod",
    "remote": "remote",
    "link": "link",
    "source_id": "sourceId",
    "external_id": "externalId",
    "posted_date": "postedDate",
    "expires_at": "expiresAt",
}


def wire_fields(listing: object) -> dict[str, object]:
    """The JSON-ready form of any object that has the attributes of ListingFields."""
    return {wire: json_value(getattr(listing, name)) for name, wire in WIRE_NAMES.items()}
