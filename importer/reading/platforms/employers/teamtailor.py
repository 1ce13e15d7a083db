"""Teamtailor's RSS: one employer's open roles, a hundred to a page."""

from collections.abc import Callable

from importer.reading.document import Document
from importer.reading.formats import rss
from importer.reading.item import RawListing
from importer.reading.page import Evidence, Page, joined
from importer.reading.platforms.addresses import LANGUAGE, SUBDOMAIN, endpoint, parameter
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_offset, number, partial_address
from importer.reading.platforms.recognition import as_page
from importer.reading.platforms.values import one_country, places
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children

_PAGE_SIZE = 100
_FEED = "https://{name}{region}.teamtailor.com/jobs.rss"
_HOST = rf"{SUBDOMAIN}(?P<region>(?:\.na)?)\.teamtailor\.com{LANGUAGE}"
# "temporary" means remote for the time being, which says nothing of how the job is worked.
_WORKPLACES = {"fully": "remote", "hybrid": "hybrid", "onsite": "onsite"}


def publishes(root: Element) -> bool:
    return any("teamtailor.com" in namespace for namespace in root.nsmap.values())


def read(document: Document, channel: Fields, adapt_rss: Callable[[Element, Fields], RawListing]) -> Page:
    return as_page(PLATFORM, document, _list(Answer(document), channel, adapt_rss))


def _read_list(answer: Answer) -> ListPage | None:
    channel = next(children(answer.xml, "channel"), None)
    if channel is None or not (publishes(answer.xml) or answer.is_named):
        return None
    return _list(answer, Fields(channel), rss.adapt)


def _list(answer: Answer, channel: Fields, adapt_rss: Callable[[Element, Fields], RawListing]) -> ListPage:
    def entry(item: Element) -> Entry:
        fields = Fields(item)
        sites = [Fields(site) for site in children(item, "locations", "location")]
        listing = adapt_rss(item, fields)._replace(
            company=channel["title"],
            location=places(joined(site.first("city", "name"), site["country"]) for site in sites),
            country=one_country(site["country"] for site in sites),
            postal_code=sites[0]["zip"] if len(sites) == 1 else "",
            remote=fields["remotestatus"],
            workplace=_WORKPLACES.get(fields["remotestatus"], ""),
        )
        return Entry(listing)

    # The feed gives no total, so a full page is the only sign of another.
    count = sum(1 for _ in stream(answer.document, "item"))
    is_full = count in (number(parameter(answer.request.url, "per_page")), _PAGE_SIZE)
    return ListPage(
        map(entry, stream(answer.document, "item")),
        next_by_offset(answer, "offset", count, None) if is_full else None,
        Evidence(skips=partial_address(answer.address, "offset")),
        channel["link"],
    )


PLATFORM: Platform = Platform(
    name="teamtailor",
    title="Teamtailor",
    shown_as="Teamtailor RSS",
    example="https://acme.teamtailor.com",
    checked=Checked.REAL,
    addresses={rf"{_HOST}(?:/jobs)?": _FEED, rf"{_HOST}/jobs\.rss": ""},
    job_addresses={rf"{_HOST}/jobs/\d.*": _FEED},
    first_request=lambda address: Request(endpoint(address, "/jobs.rss")),
    read_list=_read_list,
)
