"""Personio's XML."""

import re

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint, origin
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.recognition import page_of
from importer.reading.platforms.values import places
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children, inner_text, local_name
from importer.reading.text.description import section

_HOST = rf"{SUBDOMAIN}\.jobs\.personio\.(?P<domain>de|com)"
_FEED = "https://{name}.jobs.personio.{domain}/xml"


def read(document: Document, root: Element) -> Page | None:
    return page_of(PLATFORM, Answer.parsed(document, xml=root))


def _read_list(answer: Answer) -> ListPage | None:
    if local_name(answer.xml.tag) != "workzag-jobs":
        return None
    # The feed has no links, but the board that serves it has a page for each position.
    url = answer.document.url
    board = origin(url) if re.match(r"https?://[\w-]+\.jobs\.personio\.\w+/", url) else ""
    return ListPage(Entry(_adapt(position, board)) for position in stream(answer.document, "position"))


def _adapt(position: Element, board: str) -> RawListing:
    fields = Fields(position)
    sections = map(Fields, children(position, "jobdescriptions", "jobdescription"))
    offices = map(inner_text, children(position, "additionaloffices", "office"))
    salary = Fields(next(children(position, "salaryinformation"), ()))
    return RawListing(
        id=fields["id"],
        link=f"{board}/job/{fields['id']}" if board and fields["id"] else "",
        title=fields["name"],
        description="".join(section(part["name"], part["value"]) for part in sections),
        company=fields["subcompany"],
        location=places([fields["office"], *offices]),
        job_type=joined(fields["employmenttype"], fields["schedule"].replace("full-or-", "full-time/")),
        category=fields.first("department", "recruitingcategory"),
        seniority=fields["seniority"],
        tags=fields["keywords"],
        salary_min=salary["min"],
        salary_max=salary["max"],
        salary_currency=salary["currencycode"],
        salary_period=salary["type"],
        posted_date=fields["createdat"],
    )


PLATFORM: Platform = Platform(
    name="personio",
    title="Personio",
    shown_as="Personio XML",
    example="https://acme.jobs.personio.de",
    checked=Checked.REAL,
    addresses={
        # Personio sends only the descriptions that are written in the language asked for.
        rf"{_HOST}/?\?(?:.*&)?(?P<language>language=\w+)(?:&.*)?": _FEED + "?{language}",
        _HOST: _FEED,
        rf"{_HOST}/xml": "",
    },
    job_addresses={rf"{_HOST}/job/.+": _FEED},
    first_request=lambda address: Request(endpoint(address, "/xml")),
    read_list=_read_list,
)
