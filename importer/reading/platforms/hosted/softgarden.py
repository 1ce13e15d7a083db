"""softgarden: a career site's schema.org DataFeed of all its open jobs."""

from importer.reading.formats import jobposting
from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import LANGUAGE, SUBDOMAIN, endpoint
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.values import places
from importer.reading.syntax.jsontree import Node

_HOST = rf"{SUBDOMAIN}\.career\.softgarden\.de"
_FEED = "https://{name}.career.softgarden.de/jobs.feed.json"


def _read_list(answer: Answer) -> ListPage | None:
    elements = answer.json["dataFeedElement"]
    if not (answer.is_named or "JobPosting" in elements.first()["item"].text("@type")):
        return None
    rows = rows_of(elements, ("item",), lambda element: _adapt(element["item"]))
    return None if rows is None else ListPage(rows, evidence=Evidence(number(answer.json["numberOfItems"])))


def _adapt(posting: Node) -> RawListing:
    """A part of an address that the employer left out is a dash or an underscore."""
    listing = jobposting.adapt(posting)
    sites = (
        joined(*(part for part in site.split(", ") if part.strip("-_")))
        for site in listing.location.split("; ")
    )
    return listing._replace(location=places(sites), postal_code=listing.postal_code.strip("-_"))


PLATFORM = Platform(
    name="softgarden",
    title="softgarden",
    example="https://acme.career.softgarden.de",
    checked=Checked.EDITED,
    addresses={rf"{_HOST}{LANGUAGE}(?:/jobs)?": _FEED, rf"{_HOST}/jobs\.feed\.json": ""},
    job_addresses={rf"{_HOST}{LANGUAGE}/jobs/.+": _FEED},
    first_request=lambda address: Request.json(endpoint(address, "/jobs.feed.json")),
    read_list=_read_list,
    remark="The older boards at softgarden.io are not read.",
)
