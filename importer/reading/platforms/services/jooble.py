"""Jooble's REST API. The key is in the path, and the address's parameters are sent as the body of a POST."""

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import is_on, origin, path, query
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.syntax.jsontree import Node


def _request(address: str, page: int = 1, seen: int = 0) -> Request:
    body = {"keywords": "", "location": "", **dict(query(address)), "page": str(page)}
    return Request.post(origin(address) + path(address), body, page=page, seen=seen)


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], ("snippet", "link"), _adapt)
    if rows is None:
        return None
    seen = next_offset(answer.note("seen"), len(rows), number(answer.json["totalCount"]))
    page = (number(answer.note("page")) or 1) + 1
    return ListPage(rows, _request(answer.address, page, seen) if seen else None)


def _adapt(item: Node) -> RawListing:
    link = item.text("link")
    return RawListing(
        id=item.text("id"),
        # The query holds the job's rank and age in this search, which would make it look changed each time.
        link=link.partition("?")[0] if is_on(link, "jooble.org") else link,
        title=item.text("title"),
        description=item.text("snippet"),
        company=item.text("company"),
        location=item.text("location"),
        job_type=item.text("type"),
        salary=item.text("salary"),
        posted_date=item.text("updated"),
    )


PLATFORM = Platform(
    name="jooble",
    title="Jooble",
    kind=Kind.SEARCH,
    example="https://jooble.org/api/KEY?keywords=nurse&location=Ohio",
    checked=Checked.REAL,
    addresses={r"(?:[a-z]{2,3}\.)?jooble\.org/api/(?!about)[\w-]+": ""},
    first_request=_request,
    read_list=_read_list,
    is_snapshot=False,
    advice={403: "Jooble needs your key at the end of the path, on the site of the country that issued it."},
    remark="Descriptions are excerpts.",
)
