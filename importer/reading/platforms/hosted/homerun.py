"""Homerun's Atom feed of an employer's open jobs."""

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import SUBDOMAIN, is_on
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children, local_name

_FEED = "https://feed.homerun.co/{name}"
_HOST = rf"(?!(?:feed|cdn|static|embed)\.){SUBDOMAIN}\.homerun\.co"


def _read_list(answer: Answer) -> ListPage | None:
    feed = answer.xml
    links = (link.get("href", "") for link in children(feed, "link"))
    is_homerun = any(is_on(link, "homerun.co") for link in links)
    has_its_fields = next(children(feed, "entry", "salary_indication"), None) is not None
    if local_name(feed.tag) != "feed" or not (is_homerun or has_its_fields or answer.is_named):
        return None
    about = Fields(feed)
    return ListPage(Entry(_adapt(entry, about)) for entry in stream(answer.document, "entry"))


def _adapt(entry: Element, feed: Fields) -> RawListing:
    fields = Fields(entry)
    return RawListing(
        id=fields["id"],
        link=next((link.get("href", "") for link in children(entry, "link")), ""),
        title=fields["title"],
        # Atom's own "content" holds only the summary.
        description=fields.first("description", "content", "summary"),
        company=fields["author"] or feed["title"],
        company_logo=feed["logo"],
        location=fields["location"],
        job_type=fields["type"],
        category=fields["department"],
        salary="" if fields["salary_indication"] == "N/A" else fields["salary_indication"],
        posted_date=fields.first("published", "updated"),
    )


PLATFORM = Platform(
    name="homerun",
    title="Homerun",
    example="https://acme.homerun.co",
    checked=Checked.EDITED,
    addresses={_HOST: _FEED, r"feed\.homerun\.co/[^/?#]+": ""},
    job_addresses={rf"{_HOST}/.+": _FEED},
    read_list=_read_list,
)
