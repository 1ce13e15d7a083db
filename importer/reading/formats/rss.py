"""RSS 2.0 and 1.0, with the fields that WP Job Manager, Himalayas and Dublin Core add."""

import re

from importer.reading.document import Document
from importer.reading.formats.elements import ElementNames
from importer.reading.formats.publishers import habits_of
from importer.reading.item import RawListing
from importer.reading.page import Page, linked_page
from importer.reading.syntax.xmlstream import records
from importer.reading.syntax.xmltree import Element, Fields, children, local_name
from importer.reading.text.joining import joined

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_MEDIA_CONTENT = ("{http://search.yahoo.com/mrss/}content", "{http://search.yahoo.com/mrss}content")
# dcterms:valid is a date, or a period such as "start=2026-01-01; end=2026-02-01; scheme=W3C-DTF".
_END_OF_PERIOD = re.compile(r"\bend=\s*([^;]*)")
_NAMES = ElementNames(
    id=("id", "guid"),
    link=("link",),
    apply_link=("apply_url", "applyurl", "application_url", "applicationlink"),
    title=("title",),
    description=("encoded", "description", "body", "abstract"),
    company=("company", "companyname", "company_name", "employer"),
    company_logo=("company_logo", "companylogo", "logo"),
    location=("location", "locationrestriction", "job_location", "address"),
    country=("country",),
    postal_code=("postalcode", "postal_code", "postcode", "zip"),
    job_type=("job_type", "jobtype", "employmenttype", "type"),
    category=("job_category", "category", "department", "subject"),
    tags=("tags", "job_tags", "tag", "skills"),
    salary=("salary", "job_salary"),
    salary_min=("salary_min", "minsalary"),
    salary_max=("salary_max", "maxsalary"),
    salary_currency=("salary_currency", "currency"),
    salary_period=("salary_period", "salary_unit"),
    remote=("remote_position", "remote"),
    workplace=("workplace", "workplace_type", "workplacetype"),
    seniority=("seniority", "job_level", "experience_level", "experiencelevel"),
    cpc=("cpc",),
    cpa=("cpa",),
    posted_date=("pubdate", "date", "published", "issued", "created", "updated", "modified"),
    expires_at=("expires_at", "expirydate", "expiration_date", "expires", "closingdate", "deadline", "valid"),
)


def read(document: Document, root: Element) -> Page | None:
    if local_name(root.tag).lower() not in ("rss", "rdf"):
        return None
    channel = next(children(root, "channel"), root)
    about = Fields(child for child in channel if not len(child))
    with_habits = habits_of(f"{about['title']} {about['link']}")
    listings = (with_habits(adapt(item, fields), fields) for item, fields in records(document, "item"))
    following = (link.get("href", "") for link in children(channel, "link") if link.get("rel") == "next")
    next_url = linked_page(document.url, next(following, ""))
    return Page(document, "RSS", listings, next_url=next_url, home_url=about["link"])


def adapt(item: Element, fields: Fields) -> RawListing:
    if "guid" not in fields:
        fields["guid"] = item.get(_RDF_ABOUT, "")
    elif "id" in fields.foreign:
        # An id in another namespace may be that of the company or of a picture.
        del fields["id"]
    if "link" not in fields or "link" in fields.foreign:
        fields["link"] = _permalink(item, fields["guid"]) or fields["link"]
    if "location" not in fields:
        fields["address"] = joined(fields["city"], fields["state"], fields["country"])
    if "valid" in fields:
        end = _END_OF_PERIOD.search(fields["valid"])
        fields["valid"] = end[1] if end else fields["valid"] if fields["valid"][:4].isdecimal() else ""
    # WP Job Manager and We Work Remotely attach the company's logo as the item's picture.
    if "job_type" in fields.foreign or "region" in fields:
        for picture in item.iterchildren(*_MEDIA_CONTENT):
            fields.setdefault("logo", picture.get("url", ""))
    return _NAMES.read(fields)


def _permalink(item: Element, guid: str) -> str:
    """The link of an item that has no <link> text: an atom:link, or a guid that is an address."""
    for link in children(item, "link"):
        if link.get("rel", "alternate") == "alternate" and (href := link.get("href", "").strip()):
            return href
    is_link = all(element.get("isPermaLink") != "false" for element in children(item, "guid"))
    return guid if is_link and guid.startswith("http") else ""
