"""The Muse's public jobs API, which counts pages from 0."""

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import endpoint, parameter, with_defaults, with_parameters
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.values import places
from importer.reading.syntax.jsontree import Node

# A later page is refused.
_PAGES = 100


def _first_request(address: str) -> Request:
    return Request.json(
        with_defaults(endpoint(address, "/jobs", "/api/public/jobs"), page=0, descending="true")
    )


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["results"], ("name", "refs"), _adapt)
    if rows is None:
        return None
    page = (number(parameter(answer.request.url, "page")) or 0) + 1
    has_more = len(rows) and page < min(number(answer.json["page_count"]) or 0, _PAGES)
    return ListPage(rows, answer.again(with_parameters(answer.request.url, page=page)) if has_more else None)


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=item["refs"].text("landing_page"),
        title=item.text("name"),
        description=item.text("contents"),
        company=item.text("company"),
        location=places(item["locations"]),
        category=item.text("categories"),
        seniority=str(item["levels"].first()),
        tags=item.text("tags"),
        posted_date=item.text("publication_date"),
    )


PLATFORM = Platform(
    name="themuse",
    title="The Muse",
    kind=Kind.SEARCH,
    example="https://www.themuse.com/api/public/jobs?category=Design",
    checked=Checked.EDITED,
    addresses={r"(?:www\.)?themuse\.com/api/public/jobs": ""},
    first_request=_first_request,
    read_list=_read_list,
    is_snapshot=False,
    remark="A key is optional, as `api_key`.",
)
