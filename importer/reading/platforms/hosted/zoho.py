"""Zoho Recruit's RSS of a career site, whose descriptions open with the category and the place."""

import re

from importer.reading.formats import rss
from importer.reading.item import RawListing
from importer.reading.platforms.addresses import endpoint, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children

_BOARD = r"(?P<board>[\w-]+\.zohorecruit\.[a-z]{2,3}(?:\.[a-z]{2})?/jobs/[\w%-]+)"
_HEADING = re.compile(r"\s*Category:([^<]*)(?:<br>\s*)+Location:([^<]*)(?:<br>\s*)*")
_DETAILS_LINK = re.compile(r"(?:<br>){0,5}<a href='[^']*'>Details</a>\s*$")


def _read_list(answer: Answer) -> ListPage | None:
    channel = next(children(answer.xml, "channel"), None)
    about = Fields(() if channel is None else channel)
    if channel is None or not (
        answer.is_named or ".zohorecruit." in about["link"] or "Zoho Corp" in about["copyright"]
    ):
        return None
    # The title is "Company - Career site".
    company = about["title"].rpartition(" - ")[0]
    return ListPage(Entry(_adapt(item, company)) for item in stream(answer.document, "item"))


def _adapt(item: Element, company: str) -> RawListing:
    listing = rss.adapt(item, Fields(item))._replace(company=company)
    body = _DETAILS_LINK.sub("", listing.description)
    if not (found := _HEADING.match(body)):
        return listing._replace(description=body)
    return listing._replace(
        category=found[1].strip(), location=found[2].strip(), description=body[found.end() :]
    )


PLATFORM = Platform(
    name="zoho",
    title="Zoho Recruit",
    example="https://acme.zohorecruit.com/jobs/Careers",
    checked=Checked.EDITED,
    addresses={_BOARD: "https://{board}/rss", rf"{_BOARD}/rss": ""},
    job_addresses={rf"{_BOARD}/\d+(?:/.*)?": "https://{board}/rss"},
    first_request=lambda address: Request(
        endpoint(address, "/rss", f"{path(address) or '/jobs/Careers'}/rss")
    ),
    read_list=_read_list,
    remark="The employer must have the site's RSS feed turned on.",
)
