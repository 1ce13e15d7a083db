"""RSS 2.0 and 1.0, with the fields of WP Job Manager and Himalayas, and the habits of known boards."""

import re
from collections.abc import Iterator

from importer.feeds.document import Document
from importer.feeds.formats import teamtailor
from importer.feeds.formats.page import Page, joined, linked_page
from importer.feeds.formats.xmlstream import stream
from importer.feeds.formats.xmltree import Element, Fields, children, local_name
from importer.feeds.item import RawListing

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_WE_WORK_REMOTELY = re.compile(r"we ?work ?remotely", re.IGNORECASE)
_REMOTE_BOARD = re.compile(r"jobicy|himalayas|remotive|remote ?ok\b", re.IGNORECASE)
_INSTITUTION_AND_PLACE = re.compile(r"([^<\n]{1,300}) \(((?:[^()<\n]|\([^()]*\)){1,200})\)")


def read(document: Document, root: Element) -> Page | None:
    if local_name(root.tag).lower() not in ("rss", "rdf"):
        return None
    channel = next(children(root, "channel"), root)
    about = Fields(channel)
    if teamtailor.publishes(root):
        return teamtailor.read(document, about, _adapt)
    publisher = f"{about['title']} {about['link']}"
    we_work_remotely = bool(_WE_WORK_REMOTELY.search(publisher))
    remote = "true" if we_work_remotely or _REMOTE_BOARD.search(publisher) else ""

    def listings() -> Iterator[RawListing]:
        for item in stream(document, "item"):
            fields = Fields(item)
            raw = _adapt(item, fields, remote)
            if we_work_remotely:
                yield _we_work_remotely(raw, fields)
            else:
                yield _higheredjobs(raw) if "JobCode=" in raw.link else raw

    following = (link.get("href", "") for link in children(channel, "link") if link.get("rel") == "next")
    next_url = linked_page(document.url, next(following, ""))
    return Page(document, "RSS", listings(), next_url=next_url, home_url=about["link"])


def _adapt(item: Element, fields: Fields, remote: str = "") -> RawListing:
    guid = fields["guid"] or item.get(_RDF_ABOUT, "")
    return RawListing(
        id=fields.get("id", guid),
        link=fields["link"] or _permalink(item, guid),
        title=fields["title"],
        description=fields.first("encoded", "description"),
        company=fields.first("company", "companyname", "company_name", "employer"),
        location=fields.first("location", "locationrestriction", "job_location")
        or joined(fields["city"], fields["state"], fields["country"]),
        job_type=fields.first("job_type", "jobtype", "employmenttype", "type"),
        category=fields.first("job_category", "category", "department", "subject"),
        salary=fields.get("salary", ""),
        salary_min=fields.first("salary_min", "minsalary"),
        salary_max=fields.first("salary_max", "maxsalary"),
        salary_currency=fields.first("salary_currency", "currency"),
        salary_period=fields.first("salary_period", "salary_unit"),
        remote=fields.first("remote_position", "remote") or remote,
        posted_date=fields.first("pubdate", "date", "published", "updated"),
        expires_at=fields.first("expires_at", "expirydate", "expiration_date", "expires"),
    )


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
