"""JobTech's JobSearch API, which holds the adverts of Sweden's Platsbanken."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import endpoint, with_defaults
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_offset, number, rows_of
from importer.reading.syntax.jsontree import Node

_PAGE_SIZE = 100
# A larger offset is refused.
_LAST_OFFSET = 2000


def _first_request(address: str) -> Request:
    return Request.json(with_defaults(endpoint(address, "/search"), limit=_PAGE_SIZE, sort="pubdate-desc"))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["hits"], ("headline",), _adapt)
    if rows is None:
        return None
    total = number(answer.json["total"]) or 0
    return ListPage(rows, next_by_offset(answer, "offset", len(rows), min(total, _LAST_OFFSET + 1)))


def _adapt(item: Node) -> RawListing:
    place, text = item["workplace_address"], item["description"]
    country = place.text("country").replace("Sverige", "Sweden")
    return RawListing(
        id=item.text("id"),
        link=item.text("webpage_url"),
        apply_link=item["application_details"].text("url"),
        title=item.text("headline"),
        description=text.text("text_formatted", "text"),
        company=item["employer"].text("name", "workplace"),
        company_logo=item.text("logo_url"),
        location=joined(place.text("municipality", "city", "region"), country),
        country=country,
        postal_code=place.text("postcode"),
        job_type=item["working_hours_type"].text("label"),
        category=item["occupation_field"].text("label") or item["occupation"].text("label"),
        remote=item.text("remote_work"),
        posted_date=item.text("publication_date"),
        expires_at=item.text("application_deadline"),
        unlisted="The advert has been removed." if item["removed"].value is True else "",
    )


PLATFORM = Platform(
    name="jobtech",
    title="JobTech",
    kind=Kind.SEARCH,
    example="https://jobsearch.api.jobtechdev.se/search?q=kock",
    checked=Checked.EDITED,
    addresses={r"jobsearch\.api\.jobtechdev\.se/search": ""},
    first_request=_first_request,
    read_list=_read_list,
    is_snapshot=False,
    remark="It needs no key.",
)
