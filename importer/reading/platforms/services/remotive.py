"""Remotive's JSON API, which lists all of its open jobs in one answer."""

from datetime import timedelta

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import query
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform, Rate
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.lists import number, partial_address, rows_of
from importer.reading.syntax.jsontree import Node


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=item.text("url"),
        title=item.text("title"),
        description=item.text("description"),
        company=item.text("company_name"),
        company_logo=item.text("company_logo", "company_logo_url"),
        location=item.text("candidate_required_location"),
        job_type=item.text("job_type"),
        category=item.text("category"),
        tags=item.text("tags"),
        salary=item.text("salary"),
        remote="true",
        posted_date=item.text("publication_date"),
    )


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], FORMAT.item_marks, _adapt)
    # "total-job-count" is not known to follow the address's filters, so it counts only where there are none.
    stated = ("job-count",) if query(answer.address) else ("total-job-count", "job-count")
    evidence = Evidence(number(answer.json.text(*stated)), gap=partial_address(answer.address, "limit"))
    return None if rows is None else ListPage(rows, evidence=evidence)


FORMAT = JsonFormat(
    "Remotive JSON",
    items="jobs",
    item_marks=("candidate_required_location",),
    envelope_marks=("job-count", "0-legal-notice"),
    adapt=_adapt,
    is_snapshot=True,
)
PLATFORM = Platform(
    name="remotive",
    title="Remotive",
    shown_as=FORMAT.name,
    kind=Kind.BOARD,
    example="https://remotive.com/api/remote-jobs",
    checked=Checked.REAL,
    addresses={r"remotive\.(?:com|io)/api/remote-jobs": ""},
    read_list=_read_list,
    recognises_empty=lambda root: "job-count" in root or "0-legal-notice" in root,
    rate=Rate(2, 60),
    interval=timedelta(hours=6),
    domains=("remotive.com", "remotive.io"),
    remark="An address with `limit` closes nothing.",
)
