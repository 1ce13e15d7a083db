"""Pinpoint's postings.json."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import LANGUAGE, SUBDOMAIN, endpoint, origin
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.values import PayRange, spanned, worked
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_HOST = rf"{SUBDOMAIN}\.pinpointhq\.com{LANGUAGE}"
_FEED = "https://{name}.pinpointhq.com/postings.json"
_SECTIONS = ("description", "key_responsibilities", "skills_knowledge_expertise", "benefits")
_PAY = ("compensation_minimum", "compensation_maximum", "compensation_currency", "compensation_frequency")


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["data"], ("title", "path"), _adapt)
    home = origin(answer.json["data"].first().text("url"))
    return None if rows is None else ListPage(rows, home_url=home)


def _adapt(item: Node) -> RawListing:
    place = item["location"]
    pay = Node(None) if item["compensation_visible"].value is False else item
    # A place's name may be "Head Office" or "Remote". The city of a remote job is only the employer's.
    is_remote = item.text("workplace_type") == "remote"
    city = "" if is_remote or not place.text("city") else joined(place.text("city"), place.text("province"))
    return RawListing(
        id=item.text("id"),
        link=item.text("url", "path"),
        title=item.text("title"),
        description="".join(section(item.text(f"{name}_header"), item.text(name)) for name in _SECTIONS),
        location=city or place.text("name"),
        postal_code=place.text("postal_code") if city else "",
        job_type=item.text("employment_type_text", "employment_type"),
        category=item["job"].text("department") or item.text("department"),
        salary=pay.text("compensation"),
        expires_at=item.text("deadline_at"),
        **spanned([PayRange(*map(pay.text, _PAY))]),
        **worked(item.text("workplace_type")),
    )


PLATFORM = Platform(
    name="pinpoint",
    title="Pinpoint",
    example="https://acme.pinpointhq.com",
    checked=Checked.EDITED,
    addresses={rf"{_HOST}(?:/postings|/jobs)?": _FEED, rf"{_HOST}/postings\.json": ""},
    job_addresses={rf"{_HOST}/(?:postings|jobs)/.+": _FEED},
    first_request=lambda address: Request.json(endpoint(address, "/postings.json")),
    read_list=_read_list,
)
