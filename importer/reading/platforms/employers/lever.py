"""Lever's Postings API."""

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import NAME
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.lists import partial_address, rows_of
from importer.reading.platforms.values import places, worked
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_FEED = "https://api.{region}lever.co/v0/postings/{name}?mode=json"
_BOARD = rf"jobs\.(?P<region>(?:eu\.)?)lever\.co/{NAME}"


def _adapt(item: Node) -> RawListing:
    categories, pay = item["categories"], item["salaryRange"]
    lists = (section(part.text("text"), f"<ul>{part.text('content')}</ul>") for part in item["lists"])
    closing = (section("", item.text(name, f"{name}Plain")) for name in ("salaryDescription", "additional"))
    return RawListing(
        id=item.text("id"),
        link=item.text("hostedUrl", "applyUrl"),
        apply_link=item.text("applyUrl"),
        title=item.text("text"),
        description="".join([section("", item.text("description", "descriptionPlain")), *lists, *closing]),
        location=places([categories["location"], *categories["allLocations"]]),
        country=item.text("country"),
        job_type=categories.text("commitment"),
        category=categories.text("department", "team"),
        seniority=categories.text("level"),
        salary_min=pay.text("min"),
        salary_max=pay.text("max"),
        salary_currency=pay.text("currency"),
        salary_period=pay.text("interval"),
        posted_date=item.text("createdAt"),
        **worked(item.text("workplaceType")),
    )


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json, FORMAT.item_marks, _adapt)
    gap = partial_address(answer.address, "limit", "skip")
    return None if rows is None else ListPage(rows, evidence=Evidence(gap=gap))


FORMAT = JsonFormat(
    "Lever JSON", items=None, item_marks=("hostedUrl", "text"), adapt=_adapt, is_snapshot=True
)
PLATFORM = Platform(
    name="lever",
    title="Lever",
    shown_as=FORMAT.name,
    example="https://jobs.lever.co/acme",
    checked=Checked.REAL,
    # The other modes give XML or a page, which are read as any other document is.
    addresses={_BOARD: _FEED, r"api\.(?:eu\.)?lever\.co/v0/postings/[^/?#]+(?!.*mode=(?!json))": ""},
    job_addresses={rf"{_BOARD}/.+": _FEED},
    read_list=_read_list,
    recognises_empty=lambda root: True,
    remark="An address with `limit` or `skip` closes nothing.",
)
