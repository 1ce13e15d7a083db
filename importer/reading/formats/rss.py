"""RSS 2.0 and 1.0, with the fields of WP Job Manager and Himalayas, and the habits of known boards."""

import re
from collections.abc import Iterator
from functools import lru_cache

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined, linked_page
from importer.reading.platforms.employers import teamtailor
from importer.reading.syntax.xmlstream import records
from importer.reading.syntax.xmltree import Element, Fields, children, local_name

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_WE_WORK_REMOTELY = re.compile(r"we ?work ?remotely", re.IGNORECASE)
_REMOTE_BOARD = re.compile(r"jobicy|himalayas\.app|remotive\.(?:com|io)|remote ?ok\b", re.IGNORECASE)
_INSTITUTION_AND_PLACE = re.compile(r"([^<\n]{1,300}) \(((?:[^()<\n]|\([^()]*\)){1,200})\)")
# The first that an item has is taken.
_ELEMENTS = {
    "id": ("id", "guid"),
    "link": ("link",),
    "title": ("title",),
    "description": ("encoded", "description"),
    "company": ("company", "companyname", "company_name", "employer"),
    "location": ("location", "locationrestriction", "job_location", "address"),
    "job_type": ("job_type", "jobtype", "employmenttype", "type"),
    "category": ("job_category", "category", "department", "subject"),
    "salary": ("salary", "job_salary"),
    "salary_min": ("salary_min", "minsalary"),
    "salary_max": ("salary_max", "maxsalary"),
    "salary_currency": ("salary_currency", "currency"),
    "salary_period": ("salary_period", "salary_unit"),
    "remote": ("remote_position", "remote"),
    "posted_date": ("pubdate", "date", "published", "updated"),
    "expires_at": ("expires_at", "expirydate", "expiration_date", "expires"),
}


def read(document: Document, root: Element) -> Page | None:
    if local_name(root.tag).lower() not in ("rss", "rdf"):
        return None
    channel = next(children(root, "channel"), root)
    about = Fields(channel)
    if teamtailor.publishes(root):
        return teamtailor.read(document, about, adapt)
    publisher = f"{about['title']} {about['link']}"
    we_work_remotely = bool(_WE_WORK_REMOTELY.search(publisher))
    remote = "true" if we_work_remotely or _REMOTE_BOARD.search(publisher) else ""

    def listings() -> Iterator[RawListing]:
        for item, fields in records(document, "item"):
            raw = adapt(item, fields, remote)
            if we_work_remotely:
                yield _we_work_remotely(raw, fields)
            else:
                yield _higheredjobs(raw) if "JobCode=" in raw.link else raw

    following = (link.get("href", "") for link in children(channel, "link") if link.get("rel") == "next")
    next_url = linked_page(document.url, next(following, ""))
    return Page(document, "RSS", listings(), next_url=next_url, home_url=about["link"])


def adapt(item: Element, fields: Fields, remote: str = "") -> RawListing:
    if "guid" not in fields:
        fields["guid"] = item.get(_RDF_ABOUT, "")
    if "link" not in fields:
        fields["link"] = _permalink(item, fields["guid"])
    if "location" not in fields:
        fields["address"] = joined(fields["city"], fields["state"], fields["country"])
    fields.setdefault("remote", remote)
    return RawListing._make([fields.get(name, "") for name in _chosen(tuple(fields))])


@lru_cache(maxsize=256)
def _chosen(present: tuple[str, ...]) -> list[str]:
    """The element to take each field from. A feed's items have few shapes, so each is worked out once."""
    return [
        next((name for name in _ELEMENTS.get(field, ()) if name in present), "-")
        for field in RawListing._fields
    ]


def _permalink(item: Element, guid: str) -> str:
    """The link of an item that has no <link> text: an atom:link, or a guid that is an address."""
    for link in children(item, "link"):
        if link.get("rel", "alternate") == "alternate" and (href := link.get("href", "").strip()):
            return href
    is_link = all(element.get("isPermaLink") != "false" for element in children(item, "guid"))
    return guid if is_link and guid.startswith("http") else ""


def _we_work_remotely(raw: RawListing, fields: Fields) -> RawListing:
    """The title is "Company: Title"."""
    company, _, title = raw.title.partition(": ")
    raw = raw._replace(location=fields["region"] or raw.location)
    return raw._replace(company=company, title=title) if title else raw


def _higheredjobs(raw: RawListing) -> RawListing:
    """The description is "Institution (City, ST)"."""
    found = _INSTITUTION_AND_PLACE.fullmatch(raw.description)
    return raw._replace(company=found[1], location=found[2]) if found and not raw.company else raw
