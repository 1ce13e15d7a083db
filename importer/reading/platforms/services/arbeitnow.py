"""Arbeitnow's job board API, which needs no key."""

import re

from importer.reading.item import RawListing
from importer.reading.platforms.addresses import endpoint
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_page, rows_of
from importer.reading.syntax.jsontree import Node


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["data"], ("slug", "company_name"), _adapt)
    if rows is None:
        return None
    # The link to the next page does not repeat the address's filters, so it is only a sign that there is one.
    has_more = answer.json["links"].text("next")
    return ListPage(rows, next_by_page(answer, "page", len(rows), None) if has_more else None)


def _adapt(item: Node) -> RawListing:
    # Types of employment and levels of experience share one list.
    kinds = item.text("job_types")
    has_type = re.search(
        r"time|zeit|intern|prakti|student|contract|freelanc|temporary|apprentice", kinds, re.I
    )
    return RawListing(
        id=item.text("slug"),
        link=item.text("url"),
        title=item.text("title"),
        description=item.text("description"),
        company=item.text("company_name"),
        location=item.text("location"),
        job_type=kinds if has_type else "",
        tags=item.text("tags"),
        remote=item.text("remote"),
        posted_date=item.text("created_at"),
    )


PLATFORM = Platform(
    name="arbeitnow",
    title="Arbeitnow",
    kind=Kind.SEARCH,
    example="https://www.arbeitnow.com/api/job-board-api",
    checked=Checked.EDITED,
    addresses={r"(?:www\.)?arbeitnow\.(?:com|co\.uk)/api/job-board-api": ""},
    first_request=lambda address: Request.json(endpoint(address, "/api/job-board-api")),
    read_list=_read_list,
    is_snapshot=False,
    remark="It needs no key.",
)
