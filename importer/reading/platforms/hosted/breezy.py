"""Breezy HR: /json on a hosted board lists all of its positions."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint, with_defaults
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.values import one_country, places, worked
from importer.reading.syntax.jsontree import Node

_HOST = rf"(?!(?:developer|[\w-]+-cdn)\.){SUBDOMAIN}\.breezy\.hr"
_FEED = "https://{name}.breezy.hr/json"


def _first_request(address: str) -> Request:
    # Without "verbose", the descriptions are left out.
    return Request.json(with_defaults(endpoint(address, "/json"), verbose="true"))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json, ("friendly_id", "name"), _adapt)
    return None if rows is None else ListPage(rows)


def _adapt(item: Node) -> RawListing:
    sites = list(item["locations"]) or list(item["location"])
    # A hybrid position counts as remote too, and only the details tell them apart.
    hybrid = any("hybrid" in site["remote_details"].text("value") for site in [item["location"], *sites])
    remote = any(site["is_remote"].value is True for site in sites)
    return RawListing(
        id=item.text("id"),
        link=item.text("url"),
        title=item.text("name"),
        description=item.text("description"),
        company=item.text("company"),
        company_logo=item["company"].text("logo_url"),
        location=places(
            site.text("name") or joined(*map(site.text, ("city", "state", "country"))) for site in sites
        ),
        country=one_country(site["country"]["id"] for site in sites),
        job_type=item.text("type"),
        category=item.text("department"),
        salary=item.text("salary"),
        posted_date=item.text("published_date"),
        **worked("hybrid" if hybrid else "remote" if remote else ""),
    )


PLATFORM = Platform(
    name="breezy",
    title="Breezy HR",
    example="https://acme.breezy.hr",
    checked=Checked.REAL,
    addresses={_HOST: _FEED, rf"{_HOST}/json": ""},
    job_addresses={rf"{_HOST}/(?:p|embed)/.+": _FEED},
    first_request=_first_request,
    read_list=_read_list,
)
